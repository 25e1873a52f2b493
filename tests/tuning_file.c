/* Tuning files: loading them, by a call and from the environment. */
#include "aux/tuning_file.h"
#include "aux/tuning_text.h"
#include "tests/harness/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEAD "shoal-tuning 1\ndevice CPU\n"
#define RULE "potrf d 24 * * split 5\n"

static shoal_queue *queue;
static char path[] = "/tmp/shoal-tuning-XXXXXX";

static void set_up(void)
{
    unsetenv("SHOAL_TUNING");
    cr_assert_eq(shoal_queue_create(&queue, SHOAL_CPU), SHOAL_OK);
    cr_assert_eq(close(mkstemp(path)), 0);
}

static void tear_down(void)
{
    shoal_queue_destroy(queue);
    unlink(path);
}

TestSuite(tuning_file, .init = set_up, .fini = tear_down);

static void save(const char *mode, const char *bytes, size_t length)
{
    FILE *file = fopen(path, mode);
    cr_assert(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

static void append(const char *text, int times)
{
    for (int i = 0; i < times; i++)
        save("a", text, strlen(text));
}

static shoal_status load(const char *text)
{
    save("w", text, strlen(text));
    return shoal_queue_load_tuning(queue, path);
}

static shoal_status create_with(const char *text, shoal_backend kind)
{
    save("w", text, strlen(text));
    setenv("SHOAL_TUNING", path, 1);
    shoal_queue_destroy(queue);
    return shoal_queue_create(&queue, kind);
}

static bool follows_the_rule(void)
{
    const problem p = {OP_POTRF, SHOAL_D, 24, 0, 100, false, 0};
    const plan chosen = tuning_plan(&queue->tuning, queue->device, p);
    return !chosen.kernel && chosen.parameter == 5;
}

static void expect_error(const char *words)
{
    cr_expect_not_null(strstr(shoal_queue_error(queue), words), "\"%s\" is not in: %s", words,
                       shoal_queue_error(queue));
}

Test(tuning_file, goes_before_the_built_in_rules_until_another_or_null_replaces_it)
{
    cr_expect_not(follows_the_rule());
    cr_assert_eq(load(HEAD RULE), SHOAL_OK);
    cr_expect(follows_the_rule());
    cr_assert_eq(queue_set_rules(queue, "gemm * * * * blas 16"), SHOAL_OK);
    cr_expect(follows_the_rule());
    cr_assert_eq(load(HEAD), SHOAL_OK);
    cr_expect_not(follows_the_rule());
    cr_assert_eq(load(HEAD RULE), SHOAL_OK);
    cr_assert_eq(shoal_queue_load_tuning(queue, NULL), SHOAL_OK);
    cr_expect_not(follows_the_rule());
    cr_expect_eq(shoal_queue_load_tuning(NULL, path), SHOAL_INVALID_ARGUMENT);
}

Test(tuning_file, is_read_as_people_save_it)
{
    static const char *const texts[] = {
        "\xEF\xBB\xBFshoal-tuning 1\r\ndevice CPU\r\n\r\npotrf d 24 * * split 5\r\n\x1A",
        "shoal-tuning 1\rdevice CPU\r# mine\rpotrf d 24 * * split 5",
        "Shoal-Tuning: 1\nDEVICE = cpu\nPOTRF D 24 * * Split 5\n",
        "shoal-tuning;1;;\ndevice;\"CPU\";;\n;;;\nOperation;Types\npotrf;d;24;*;*;split;5;\n",
        "Device rules of May\n```\n" HEAD
        "\tpotrf,d,24,*,*,split,5 # it's 2 \xC3\x97 faster\n```\n",
        HEAD "potrf\xC2\xA0"
             "d | 24 | * | * | split | 5\n",
        "shoal-tuning 1\ndevice A GPU\npotrf d 24 * * resident 4\n\xEF\xBB\xBF" HEAD RULE,
    };
    for (int i = 0; i < LENGTH(texts); i++) {
        shoal_queue_load_tuning(queue, NULL);
        cr_expect_eq(load(texts[i]), SHOAL_OK, "%s", shoal_queue_error(queue));
        cr_expect(follows_the_rule(), "misread: %s", texts[i]);
    }
}

Test(tuning_file, in_utf16_is_refused_with_the_remedy)
{
    static const uint16_t text[] = u"\uFEFF" HEAD RULE;
    save("w", (const char *)text, sizeof text - 2);
    cr_expect_eq(shoal_queue_load_tuning(queue, path), SHOAL_INVALID_ARGUMENT);
    expect_error("save it as plain text in UTF-8");
}

Test(tuning_file, is_refused_with_the_line_and_the_cause_and_the_queue_stays_as_it_was)
{
    static const char *const cases[][3] = {
        {HEAD "potrf * * * * lanes 128\r\n\r\npotfr d 8 * * split 4", "line 5",
         "no such operation"},
        {HEAD "potrf d 1,024 * * split 4", "line 3", "7 fields"},
        {HEAD "potrf d 1.024 * * split 4", "line 3", "plain digits"},
        {HEAD "potrf d 8 * * resident 4", "line 3", "no such kernel"},
        {HEAD "potrf d 8 * * lanes 100", "line 3", "parameter"},
        {HEAD "device A GPU\npotrf d 8 * resident 4", "line 4", "7 fields"},
        {HEAD "\x1B[2J", "line 3", "\"?[2J\""},
        {"# later\nshoal-tuning 2\nanything", "line 2", "newer"},
        {"shoal-tuning one\n", "line 1", "whole number"},
        {"shoal-tuning 1\ndevice\n", "line 2", "name is missing"},
        {"shoal-tuning 1\n" RULE, "line 2", "device NAME"},
        {RULE HEAD, "line 1", "shoal-tuning 1"},
        {"shoal-tuning 1\n", "lacks", "device NAME"},
        {"op,precision,n\npotrf,d,8\n", "no tuning file", "shoal-tuning 1"},
        {"", "no tuning file", "shoal-tuning 1"},
    };
    cr_assert_eq(load(HEAD RULE), SHOAL_OK);
    for (int i = 0; i < LENGTH(cases); i++) {
        cr_expect_eq(load(cases[i][0]), SHOAL_INVALID_ARGUMENT, "taken: %s", cases[i][0]);
        expect_error(path);
        expect_error(cases[i][1]);
        expect_error(cases[i][2]);
        cr_expect(follows_the_rule());
    }
}

Test(tuning_file, that_cannot_be_read_is_refused_with_the_cause_however_long_its_path)
{
    char missing[1000] = "";
    memset(missing, '/', sizeof missing - 1);
    snprintf(missing + 900, 100, "%s-missing", path);
    cr_expect_eq(shoal_queue_load_tuning(queue, missing), SHOAL_INVALID_ARGUMENT);
    expect_error("-missing\": No such file");
    cr_expect_eq(shoal_queue_load_tuning(queue, "/tmp"), SHOAL_INVALID_ARGUMENT);
    expect_error("directory");
    cr_assert_eq(truncate(path, (MAX_TUNING_MIB << 20) + 1), 0);
    cr_expect_eq(shoal_queue_load_tuning(queue, path), SHOAL_INVALID_ARGUMENT);
    expect_error("larger than the limit");
}

Test(tuning_file, has_its_share_of_rules_whatever_the_built_in_tables_take)
{
    const char *const tables[] = {cpu_table, cuda_table, hopper_table};
    int built_in[OP_COUNT][2] = {0};
    for (int i = 0; i < LENGTH(tables); i++)
        for (text_line line = {.next = tables[i]}; next_text_line(&line);) {
            operation op = OP_COUNT;
            cr_assert_null(read_rule(&line, NULL, &op, &(rule){0}));
            cr_assert_lt(++built_in[op][i > 0], MAX_BUILT_IN_RULES, "%s", operation_name(op));
        }
    append(HEAD, 1);
    append(RULE "trsm * * * * split 8\n", MAX_FILE_RULES);
    cr_expect_eq(shoal_queue_load_tuning(queue, path), SHOAL_OK, "%s", shoal_queue_error(queue));
    append(RULE, 1);
    cr_expect_eq(shoal_queue_load_tuning(queue, path), SHOAL_INVALID_ARGUMENT);
    expect_error("more rules than the limit");
}

Test(tuning_file, for_another_device_is_refused_by_the_call_and_passed_over_in_the_environment)
{
    static const char text[] = "shoal-tuning 1\ndevice NVIDIA X\n" RULE "potrf * 9 * * resident 1";
    cr_expect_eq(load(text), SHOAL_UNSUPPORTED);
    expect_error("\"NVIDIA X\", not \"CPU\"");
    cr_expect_not(follows_the_rule());
    cr_assert_eq(create_with(text, SHOAL_CPU), SHOAL_OK);
    expect_error("is not used");
    cr_expect_not(follows_the_rule());
}

Test(tuning_file, in_the_environment_is_loaded_unless_the_variable_is_empty)
{
    cr_assert_eq(create_with(HEAD RULE, SHOAL_CPU), SHOAL_OK);
    cr_expect(follows_the_rule());
    cr_expect_str_empty(shoal_queue_error(queue));
    shoal_queue_destroy(queue);
    setenv("SHOAL_TUNING", "", 1);
    cr_assert_eq(shoal_queue_create(&queue, SHOAL_CPU), SHOAL_OK);
    cr_expect_not(follows_the_rule());
}

Test(tuning_file, in_the_environment_has_no_say_in_the_back_end_and_tells_its_bad_line)
{
    cr_assert_eq(create_with(HEAD, SHOAL_AUTO), SHOAL_OK);
    const shoal_backend best = shoal_queue_backend(queue);
    cr_expect(best == SHOAL_CUDA || backend_under_test() == SHOAL_CPU);
    cr_expect_eq(create_with(HEAD RULE "potrf", SHOAL_AUTO), SHOAL_INVALID_ARGUMENT);
    cr_expect_eq(shoal_queue_backend(queue), best);
    expect_error("SHOAL_TUNING");
    expect_error("line 4");
    cr_expect_not(follows_the_rule());
}

Test(tuning_file, cannot_give_a_back_end_an_operation_that_it_lacks)
{
    shoal_queue *q = main_stage()->queue;
    char text[LINE_SIZE];
    snprintf(text, sizeof text, "shoal-tuning 1\ndevice %s\ngeqrf * * * * split 4\n",
             shoal_queue_device(q));
    append(text, 1);
    const shoal_batch A = shoal_row_major(SHOAL_D, NULL, 9, 9, 1);
    const shoal_batch tau = shoal_row_major(SHOAL_D, NULL, 9, 1, 1);
    size_t bytes = 0;
    shoal_queue_query(q, &bytes);
    const shoal_status before = shoal_geqrf(q, A, tau);
    cr_assert(before == SHOAL_OK || before == SHOAL_UNSUPPORTED);
    cr_assert_eq(shoal_queue_load_tuning(q, path), SHOAL_OK, "%s", shoal_queue_error(q));
    cr_expect_eq(shoal_geqrf(q, A, tau), before);
}

Test(tuning_file, of_version_1_still_opens)
{
    shoal_queue *q = main_stage()->queue;
    char message[MESSAGE_SIZE];
    outcome o = {"tuning", SHOAL_OK, message};
    char *rules = read_tuning_file("tests/fuzz/seeds/version-1.txt",
                                   backend_under_test() == SHOAL_CPU ? "CPU" : "NVIDIA H200",
                                   q->device->backend->kernels, &o);
    cr_assert_not_null(rules, "%s", message);
    cr_assert_eq(queue_set_rules(q, rules), SHOAL_OK);
    const plan p = tuning_plan(&q->tuning, q->device, (problem){OP_POTRF, SHOAL_D, 24, 1, 9, 0, 0});
    cr_expect(!p.kernel && p.parameter == 5);
    free(rules);
}
