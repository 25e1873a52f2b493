/* Solves a sparse system by the multifrontal method, with one batch of fronts for each level of the
 * elimination tree. solver.c is the part that uses Shoal. */
#include "../common/device.h"
#include "../common/fatal.h"
#include "market.h"
#include "peer.h"
#include "solver.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: multifrontal [--cpu] [FILE.mtx | [--saddle] [--2d SIDE | --3d SIDE]]\n"
    "\n"
    "Solves a sparse system by Cholesky, LDL^H or LU, and prints the backward error and the time\n"
    "beside CHOLMOD's or UMFPACK's. The matrix is real or complex, in a Matrix Market coordinate\n"
    "file. With no file, it is that of --3d 24.\n"
    "\n"
    "  --2d SIDE  the Laplacian on a square mesh, with SIDE points each way\n"
    "  --3d SIDE  the same on a cube\n"
    "  --saddle   adds constraints to the mesh, which make a regularized saddle-point system\n"
    "  --cpu      run on the CPU even if there is a GPU\n";

typedef struct {
    shoal_backend backend;
    const char *path;
    int dimensions, side;
    bool saddle;
} options;

static int read_side(const char *option, const char *text)
{
    char *end;
    const long side = strtol(text ? text : "", &end, 10);
    if (*end != '\0' || side < 1 || side > INT_MAX)
        fatal("%s needs the number of points on a side, from 1 to %d", option, INT_MAX);
    return (int)side;
}

static options read_options(int argc, char **argv)
{
    options o = {.backend = SHOAL_AUTO, .dimensions = 3, .side = 24};
    for (int i = 1, matrices = 0; i < argc; i++) {
        const char *word = argv[i];
        const bool is_mesh = strcmp(word, "--2d") == 0 || strcmp(word, "--3d") == 0;
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        }
        if (strcmp(word, "--cpu") == 0) {
            o.backend = SHOAL_CPU;
        } else if (strcmp(word, "--saddle") == 0) {
            o.saddle = true;
        } else if ((word[0] == '-' && !is_mesh) || matrices++ > 0) {
            fatal("unexpected argument %s; see --help", word);
        } else if (is_mesh) {
            o.dimensions = word[2] - '0';
            o.side = read_side(word, argv[++i]);
        } else {
            o.path = word;
        }
    }
    if (o.saddle && o.path)
        fatal("--saddle is for a mesh, not for a file");
    return o;
}

/* Rows are exchanged only within F11, so a pivot may be tiny. If A is ill-conditioned it should
 * stay so. If a better one lay in another front, raising it further limits the growth of the
 * factors. */
static outcome run_with_floor(shoal_queue *queue, const tree *t, const matrix *A, method how)
{
    const outcome o = run_shoal(queue, t, A, how, DBL_EPSILON);
    return o.accurate ? o : run_shoal(queue, t, A, how, sqrt(DBL_EPSILON));
}

/* UMFPACK exchanges rows freely, so its outcome tells the two causes apart. */
static void refuse(outcome ours, outcome umfpack)
{
    if (umfpack.accurate)
        fatal("no accurate solution: the matrix needs row exchanges between fronts, which UMFPACK "
              "makes and this example does not (%d pivots raised)",
              ours.raised_pivots);
    fatal("no accurate solution: the matrix is singular to working precision%s",
          umfpack.factored ? "" : ", or needs row exchanges between fronts");
}

static void print_outcome(const char *name, outcome o)
{
    if (o.accurate)
        printf("%-9s %12.3f %12.3f %7d %15.1e\n", name, 1e3 * o.factor_seconds,
               1e3 * o.solve_seconds, o.solves, o.backward_error);
    else
        printf("%-9s %s\n", name,
               o.factored ? "found no accurate solution" : "could not factor it");
}

static void print_method(method how, structure kind, outcome o)
{
    if (how == CHOLESKY)
        puts("method:   Cholesky");
    else
        printf("method:   %s%s; %d pivots raised\n", how == LDL ? "LDL^H" : "LU",
               kind == NOT_HERMITIAN ? "" : ", since the matrix is not positive definite",
               o.raised_pivots);
    if (how == LDL)
        printf("inertia:  %d positive, %d negative%s\n", o.positive, o.negative,
               o.raised_pivots > 0 ? ", with the raised pivots in the matrix" : "");
}

static void solve_and_compare(shoal_queue *queue, cholmod_common *cholmod, const tree *t,
                              const matrix *A)
{
    const structure kind = structure_of(cholmod, A);
    method how = CHOLESKY;
    outcome ours = {.factored = false};
    if (kind == MAY_BE_DEFINITE)
        ours = run_shoal(queue, t, A, CHOLESKY, 0);
    const bool definite = ours.factored;
    if (!definite && kind != NOT_HERMITIAN) {
        how = LDL;
        ours = run_with_floor(queue, t, A, how);
    }
    if (!definite && !ours.accurate) {
        how = LU;
        ours = run_with_floor(queue, t, A, how);
    }
    if (!ours.accurate)
        refuse(ours, run_umfpack(A));

    print_method(how, kind, ours);
    printf("\n%-9s %12s %12s %7s %15s\n", "", "factor (ms)", "solve (ms)", "solves",
           "backward error");
    print_outcome("Shoal", ours);
    if (definite)
        print_outcome("CHOLMOD", run_cholmod(cholmod, t->symbolic, A));
    else
        print_outcome("UMFPACK", run_umfpack(A));
}

int main(int argc, char **argv)
{
    const options o = read_options(argc, argv);
    cholmod_common cholmod;
    start_cholmod(&cholmod);
    matrix A =
        o.path ? read_matrix(&cholmod, o.path) : mesh(&cholmod, o.dimensions, o.side, o.saddle);
    if (!o.path)
        printf("mesh:     %dD, %d points a side%s\n", o.dimensions, o.side,
               o.saddle ? ", tied in pairs" : "");
    printf("matrix:   %s, order %d, %d entries, 1-norm %.6g\n", A.parts == 2 ? "complex" : "real",
           A.n, A.entries, one_norm(&A));
    equilibrate(&A);

    const double start = now();
    tree t = analyze(&cholmod, &A);
    int largest = 0;
    for (int h = 0; h < t.height; h++)
        largest = t.levels[h].max_order > largest ? t.levels[h].max_order : largest;
    printf("tree:     %d fronts in %d levels, up to order %d; analysis %.1f ms\n", t.fronts,
           t.height, largest, 1e3 * (now() - start));

    shoal_queue *queue = open_queue(o.backend);
    printf("device:   %s\n", shoal_queue_device(queue));
    solve_and_compare(queue, &cholmod, &t, &A);

    shoal_queue_destroy(queue);
    free_tree(&cholmod, &t);
    cholmod_free_sparse(&A.storage, &cholmod);
    cholmod_finish(&cholmod);
    return EXIT_SUCCESS;
}
