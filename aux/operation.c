#include "aux/operation.h"

static const struct {
    const char *name;
    bool splits, columns;
} operations[OP_COUNT] = {
    [OP_COPY] = {"copy", .splits = false},
    [OP_POINTERS] = {"pointers", .splits = false},
    [OP_GEMM] = {"gemm", .splits = false},
    [OP_TRSM] = {"trsm", .splits = true},
    [OP_SOLVE] = {"solve", .splits = true},
    [OP_TRMM] = {"trmm", .splits = true},
    [OP_POTRF] = {"potrf", .splits = true},
    [OP_GETRF_NOPIV] = {"getrf_nopiv", .splits = true},
    [OP_LOAD_DIAGONAL] = {"load_diagonal", .splits = false},
    [OP_COV_SOLVE] = {"cov_solve", .splits = true},
    [OP_GETRF] = {"getrf", .splits = true, .columns = true},
    [OP_LASWP] = {"laswp", .splits = false},
    [OP_CHECK_DIAGONAL] = {"check_diagonal", .splits = false},
    [OP_INVERT] = {"invert", .splits = true},
    [OP_FRONT_LU] = {"front_lu", .splits = true},
    [OP_FRONT_CHOLESKY] = {"front_cholesky", .splits = true},
    [OP_EXTEND] = {"extend", .splits = false},
    [OP_ADD_ENTRIES] = {"add_entries", .splits = false},
    [OP_DESCRIBE] = {"describe", .splits = false},
    [OP_GEQRF] = {"geqrf", .splits = true, .columns = true},
    [OP_RESCALE] = {"rescale", .splits = false},
    [OP_CHECK_RANK] = {"check_rank", .splits = false},
    [OP_LARFT] = {"larft", .splits = true},
    [OP_INVERT_TAU] = {"invert_tau", .splits = false},
    [OP_UNMQR] = {"unmqr", .splits = true, .columns = true},
    [OP_UNGQR] = {"ungqr", .splits = true, .columns = true},
    [OP_LARFB] = {"larfb", .splits = true},
    [OP_FORM_T] = {"form_t", .splits = true},
    [OP_HETRD] = {"hetrd", .splits = true},
    [OP_LATRD] = {"latrd", .splits = false},
    [OP_HEEV] = {"heev", .splits = true},
    [OP_STEDC] = {"stedc", .splits = false},
    [OP_HETRF] = {"hetrf", .splits = true},
    [OP_LAHEF] = {"lahef", .splits = false},
    [OP_HETRS] = {"hetrs", .splits = true},
    [OP_UNRAVEL] = {"unravel", .splits = false},
    [OP_DIVIDE_BY_D] = {"divide_by_d", .splits = false},
    [OP_INERTIA] = {"inertia", .splits = false},
    [OP_LASCL_2X2] = {"lascl_2x2", .splits = false},
};

const char *operation_name(operation op)
{
    return operations[op].name;
}

bool can_split(operation op)
{
    return operations[op].splits;
}

bool counts_columns(operation op)
{
    return operations[op].columns;
}
