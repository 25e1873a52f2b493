#include "bench/routines/family.h"

#include <strings.h>

static const routine *const families[] = {
    blas_family,       cholesky_family, lu_family,        inverse_family, front_family,
    covariance_family, qr_family,       reflector_family, eigen_family,   indefinite_family};

const routine *routine_at(int place)
{
    for (int i = 0; i < LENGTH(families); i++)
        for (const routine *r = families[i]; r->name; r++)
            if (place-- == 0)
                return r;
    return NULL;
}

int place_of_routine(const routine *r)
{
    int place = 0;
    while (routine_at(place) != r)
        place++;
    return place;
}

const routine *routine_named(const char *name)
{
    int place = 0;
    while (routine_at(place) && strcasecmp(name, routine_at(place)->name) != 0)
        place++;
    return routine_at(place);
}

bool has_axis(const routine *r, axis a)
{
    for (int i = 0; i < MAX_ROLES; i++)
        if (r->roles[i].rows == a || r->roles[i].columns == a)
            return true;
    return false;
}

bool follows_order(const routine *r, axis a)
{
    return a != AXIS_ONE && ((a != AXIS_K && a != AXIS_NRHS) || a == r->like_n);
}

int extent(shape s, axis a)
{
    const int extents[] = {[AXIS_ONE] = 1,
                           [AXIS_M] = s.m,
                           [AXIS_N] = s.n,
                           [AXIS_K] = s.k,
                           [AXIS_NRHS] = s.nrhs,
                           [AXIS_MIN_MN] = smaller(s.m, s.n),
                           [AXIS_MAX_MN] = larger(s.m, s.n),
                           [AXIS_M_LESS_ONE] = larger(s.m - 1, 0)};
    return extents[a];
}

call_options options_of(unsigned variants)
{
    return (call_options){.uplo = variants & VARIANT_UPPER ? SHOAL_UPPER : SHOAL_LOWER,
                          .trans = variants & VARIANT_TRANS ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS,
                          .side = variants & VARIANT_RIGHT ? SHOAL_RIGHT : SHOAL_LEFT};
}

shoal_trans right_factor_trans(call_options is)
{
    return is.side == SHOAL_RIGHT ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
}

shoal_trans reflector_trans(call_options is)
{
    return is.trans == SHOAL_NO_TRANS ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
}
