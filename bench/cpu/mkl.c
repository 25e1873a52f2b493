/* MKL's compact routines. The library is loaded at run time, with its symbols kept local, so that
 * nothing is built against it and LAPACKE stays OpenBLAS's. Each thread packs a piece of its
 * members that fits its cache, works on it there, and unpacks it. */
#include "bench/cpu/libraries.h"

#include "bench/entries.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* MKL's own values. Those of the other options are CBLAS's, and so Shoal's. */
enum { COLUMN_MAJOR = 102, SEQUENTIAL = 1, LP64 = 0, FORMAT_SSE = 181 };

enum { PIECE_BYTES = 1 << 14, LARGEST_ORDER = 64 };

/* For one precision. */
typedef struct {
    void (*pack)(int layout, int m, int n, void *const *a, int ld, void *packed, int packed_ld,
                 int format, int count);
    void (*unpack)(int layout, int m, int n, void *const *a, int ld, void *packed, int packed_ld,
                   int format, int count);
    void (*potrf)(int layout, int uplo, int n, void *a, int ld, int *info, int format, int count);
    void (*getrfnp)(int layout, int m, int n, void *a, int ld, int *info, int format, int count);
    void (*geqrf)(int layout, int m, int n, void *a, int ld, void *tau, void *work, int length,
                  int *info, int format, int count);
    union {
        void (*s)(int, int, int, int, int, int, int, float, void *, int, void *, int, int, int);
        void (*d)(int, int, int, int, int, int, int, double, void *, int, void *, int, int, int);
        void (*cz)(int, int, int, int, int, int, int, const void *, void *, int, void *, int, int,
                   int);
    } trsm;
} compact_routines;

static compact_routines routines_of[SHOAL_Z + 1];
static int format;

/* ISO C has no conversion from what dlsym returns to the address of a function. */
static void bind(void *function, void *library, const char *name)
{
    void *address = dlsym(library, name);
    if (!address)
        refuse((origin){"--mkl", 0}, "the library has no %s, so it is not libmkl_rt", name);
    memcpy(function, &address, sizeof address);
}

static void bind_compact(void *function, void *library, shoal_type type, const char *routine_name)
{
    char name[NAMES_SIZE];
    snprintf(name, sizeof name, "mkl_%c%s_compact", precision_letter(type), routine_name);
    bind(function, library, name);
}

static void choose_layer(void *library, const char *setter, int layer)
{
    int (*set)(int) = NULL;
    bind(&set, library, setter);
    set(layer);
}

const char *open_mkl(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        refuse((origin){"--mkl", 0}, "%s", dlerror());
    choose_layer(library, "MKL_Set_Threading_Layer", SEQUENTIAL);
    choose_layer(library, "MKL_Set_Interface_Layer", LP64);
    for (shoal_type type = SHOAL_S; type <= SHOAL_Z; type++) {
        compact_routines *r = &routines_of[type];
        bind_compact(&r->pack, library, type, "gepack");
        bind_compact(&r->unpack, library, type, "geunpack");
        bind_compact(&r->potrf, library, type, "potrf");
        bind_compact(&r->getrfnp, library, type, "getrfnp");
        bind_compact(&r->geqrf, library, type, "geqrf");
        bind_compact(&r->trsm, library, type, "trsm");
    }
    int (*best_format)(void) = NULL;
    bind(&best_format, library, "mkl_get_format_compact");
    format = best_format();
    static const char *const paths[] = {
        "SSE path, which is the one that it takes on any AMD processor", "AVX path",
        "AVX-512 path"};
    return format >= FORMAT_SSE && format < FORMAT_SSE + LENGTH(paths) ? paths[format - FORMAT_SSE]
                                                                       : "newest path";
}

static bool trsm(const peer_call *p, call_options is, shoal_diag diag, peer_matrix a, peer_matrix b)
{
    const compact_routines *r = &routines_of[p->type];
    const element one = element_of(p->type, 1);
    /* MKL's real routines get a wrong result from the conjugate transpose. */
    if (is.trans == SHOAL_CONJ_TRANS && !has_imaginary_part(p->type))
        is.trans = SHOAL_TRANS;
    if (p->type == SHOAL_S)
        r->trsm.s(COLUMN_MAJOR, is.side, is.uplo, is.trans, diag, b.m, b.n, 1, a.data, a.ld, b.data,
                  b.ld, format, p->count);
    else if (p->type == SHOAL_D)
        r->trsm.d(COLUMN_MAJOR, is.side, is.uplo, is.trans, diag, b.m, b.n, 1, a.data, a.ld, b.data,
                  b.ld, format, p->count);
    else
        r->trsm.cz(COLUMN_MAJOR, is.side, is.uplo, is.trans, diag, b.m, b.n, &one, a.data, a.ld,
                   b.data, b.ld, format, p->count);
    return true;
}

static bool potrf(const peer_call *p, peer_matrix a)
{
    int info = 0;
    routines_of[p->type].potrf(COLUMN_MAJOR, p->is.uplo, a.n, a.data, a.ld, &info, format,
                               p->count);
    return info == 0;
}

static bool getrf(const peer_call *p, peer_matrix a)
{
    int info = 0;
    routines_of[p->type].getrfnp(COLUMN_MAJOR, a.m, a.n, a.data, a.ld, &info, format, p->count);
    return info == 0;
}

static bool geqrf(const peer_call *p, peer_matrix a)
{
    static thread_local buffer work;
    const compact_routines *r = &routines_of[p->type];
    void *tau = p->x[TAU].data;
    element wanted = {.z = 0};
    int info = 0;
    if (!has_qr_form(p))
        return false;
    r->geqrf(COLUMN_MAJOR, a.m, a.n, a.data, a.ld, tau, &wanted, -1, &info, format, p->count);
    const int length = larger(1, (int)creal(load_element(p->type, &wanted, 0)));
    r->geqrf(COLUMN_MAJOR, a.m, a.n, a.data, a.ld, tau,
             room_in(&work, (size_t)length * bytes_of(p->type)), length, &info, format, p->count);
    return info == 0;
}

static const peer_library compact = {.trsm = trsm, .potrf = potrf, .getrf = getrf, .geqrf = geqrf};

/* Whole vectors of members, at least one. */
static int members_in_piece(const workload *w)
{
    const int vector_bytes = 16 << (format - FORMAT_SSE);
    const int group =
        vector_bytes / (is_single(w->c.type) ? (int)sizeof(float) : (int)sizeof(double));
    return group * larger(1, (int)(PIECE_BYTES / (member_bytes(&w->c, w->c.shape) * group)));
}

static bool run_piece(const workload *w, peer_call *p, int first, int capacity)
{
    static thread_local buffer packed[MAX_ROLES], addresses[MAX_ROLES];
    const compact_routines *r = &routines_of[p->type];
    placement at[MAX_ROLES];
    for (int x = 0; x < MAX_ROLES; x++) {
        if (!w->x[x].present)
            continue;
        at[x] = place_of(w, x, first);
        void **members = room_in(&addresses[x], (size_t)capacity * sizeof(void *));
        for (int b = 0; b < p->count; b++)
            members[b] = at[x].data + (size_t)b * at[x].bytes;
        p->x[x] = (peer_matrix){room_in(&packed[x], (size_t)capacity * at[x].bytes), at[x].m,
                                at[x].n, .ld = at[x].m};
        if (w->c.routine->roles[x].flow != OUTPUT)
            r->pack(COLUMN_MAJOR, at[x].m, at[x].n, members, at[x].ld, p->x[x].data, at[x].m,
                    format, p->count);
    }
    if (!w->c.routine->peer(p))
        return false;
    for (int x = 0; x < MAX_ROLES; x++)
        if (w->x[x].present && w->c.routine->roles[x].flow != INPUT)
            r->unpack(COLUMN_MAJOR, at[x].m, at[x].n, addresses[x].data, at[x].ld, p->x[x].data,
                      at[x].m, format, p->count);
    return true;
}

/* The compact format holds small, equal members of one type: no pivots, and no blocks of a front.
 */
static bool fits_format(const workload *w)
{
    bool fits = !w->members.orders && !w->c.routine->of_fronts && w->c.shape.n <= LARGEST_ORDER;
    for (int x = 0; x < MAX_ROLES; x++)
        fits &= !w->x[x].present || (w->x[x].type == w->c.type && w->x[x].bytes > 0);
    return fits;
}

bool run_mkl(const workload *w, level l, peer_way way)
{
    if (!fits_format(w))
        return false;
    const int capacity = members_in_piece(w);
    bool done = true;
#pragma omp parallel reduction(&& : done)
    {
        const level mine = share_of(l);
        peer_call p = peer_call_for(w, &compact, way);
        for (int b = 0; b < mine.count && done; b += p.count) {
            p.count = smaller(capacity, mine.count - b);
            done = run_piece(w, &p, mine.first + b, capacity);
        }
    }
    return done;
}
