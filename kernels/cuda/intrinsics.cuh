/* The instructions that C cannot spell, each with a device body and an emulated one. All of the
 * library's PTX is here. */
#ifndef KERNELS_CUDA_INTRINSICS_CUH
#define KERNELS_CUDA_INTRINSICS_CUH

#include <cuda_runtime.h>

#include <math.h>
#include <stdint.h>
#include <string.h>

#define DEVICE static __device__ __forceinline__

#ifdef __CUDACC__
#define UNROLL _Pragma("unroll")
#define UNROLL_TWICE _Pragma("unroll 2")
#define ROLLED _Pragma("unroll 1")
#else
#define UNROLL
#define UNROLL_TWICE
#define ROLLED
#endif

constexpr int WARP = 32;
constexpr int CLUSTER = 8; /* blocks: the most that every chip with clusters allows */
constexpr unsigned ALL_LANES = 0xffffffff;

/* Aligned to its size, so that shared memory moves it in one piece. The caller's data may not be,
 * and goes through load_if and store_if. */
template <class R>
struct alignas(2 * sizeof(R)) complex {
    R re, im;
};

struct alignas(16) sixteen_bytes {
    uint32_t word[4];
};

#ifdef __CUDACC__

DEVICE char *shared_memory()
{
    extern __shared__ __align__(128) char dynamic[];
    /* The reduction leaves the address in a uniform register. Otherwise the compiler reads it anew
     * from a slow special register at every use. */
    const unsigned address = __cvta_generic_to_shared(dynamic);
    void *start = __cvta_shared_to_generic(__reduce_max_sync(ALL_LANES, address));
    return (char *)__builtin_assume_aligned(start, 128);
}

/* A kernel may start before the writes of the one ahead of it can be seen, and must call this
 * before it touches global memory. */
DEVICE void await_earlier_kernels()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* These two are for the blocks of a cluster, which chips have from compute capability 9.0 on. */
DEVICE void sync_cluster()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory");
#endif
}

/* What a block has in the place of this one's `own` shared memory. It is there only between two of
 * the cluster's barriers. */
template <class X>
DEVICE X &in_block(X &own, [[maybe_unused]] int rank)
{
#if __CUDA_ARCH__ >= 900
    return *(X *)__cluster_map_shared_rank(&own, rank);
#else
    return own;
#endif
}

/* Keeps what is computed from x inside a loop, where hoisting it would cost too many registers. */
DEVICE int anew(int x)
{
    asm volatile("" : "+r"(x));
    return x;
}

/* A choice that the compiler cannot turn into a branch, on which a warp would divide. */
DEVICE float either(bool first, float a, float b)
{
    asm("{ .reg .pred p; setp.ne.b32 p, %2, 0; selp.f32 %0, %0, %1, p; }"
        : "+f"(a)
        : "f"(b), "r"(+first));
    return a;
}

DEVICE double either(bool first, double a, double b)
{
    asm("{ .reg .pred p; setp.ne.b32 p, %2, 0; selp.f64 %0, %0, %1, p; }"
        : "+d"(a)
        : "d"(b), "r"(+first));
    return a;
}

/* Predicated accesses to global memory, so that a run of them has no branch in it and all its loads
 * are in flight at once. A load that is not wanted leaves x alone. */
#define IF_WANTED(access) "{ .reg .pred p; setp.ne.b32 p, %2, 0; @p " access "; }"
#define IF_WANTED_PAIR(whole, real, imaginary)                                                     \
    "{ .reg .pred a, p, q; setp.ne.b32 a, %4, 0; setp.ne.and.b32 p, %3, 0, a;"                     \
    "setp.ne.and.b32 q, %3, 0, !a; @p " whole "; @q " real "; @q " imaginary "; }"

DEVICE void load_if(bool wanted, const char *from, bool, float &x)
{
    asm volatile(IF_WANTED("ld.global.f32 %0, [%1]")
                 : "+f"(x)
                 : "l"(from), "r"(+wanted)
                 : "memory");
}

DEVICE void load_if(bool wanted, const char *from, bool, double &x)
{
    asm volatile(IF_WANTED("ld.global.f64 %0, [%1]")
                 : "+d"(x)
                 : "l"(from), "r"(+wanted)
                 : "memory");
}

DEVICE void load_if(bool wanted, const char *from, bool aligned, complex<float> &x)
{
    asm volatile(IF_WANTED_PAIR("ld.global.v2.f32 {%0, %1}, [%2]", "ld.global.f32 %0, [%2]",
                                "ld.global.f32 %1, [%2+4]")
                 : "+f"(x.re), "+f"(x.im)
                 : "l"(from), "r"(+wanted), "r"(+aligned)
                 : "memory");
}

DEVICE void load_if(bool wanted, const char *from, bool aligned, complex<double> &x)
{
    asm volatile(IF_WANTED_PAIR("ld.global.v2.f64 {%0, %1}, [%2]", "ld.global.f64 %0, [%2]",
                                "ld.global.f64 %1, [%2+8]")
                 : "+d"(x.re), "+d"(x.im)
                 : "l"(from), "r"(+wanted), "r"(+aligned)
                 : "memory");
}

DEVICE void store_if(bool wanted, char *to, bool, float x)
{
    asm volatile(IF_WANTED("st.global.f32 [%1], %0")::"f"(x), "l"(to), "r"(+wanted) : "memory");
}

DEVICE void store_if(bool wanted, char *to, bool, double x)
{
    asm volatile(IF_WANTED("st.global.f64 [%1], %0")::"d"(x), "l"(to), "r"(+wanted) : "memory");
}

DEVICE void store_if(bool wanted, char *to, bool aligned, complex<float> x)
{
    asm volatile(IF_WANTED_PAIR("st.global.v2.f32 [%2], {%0, %1}", "st.global.f32 [%2], %0",
                                "st.global.f32 [%2+4], %1")::"f"(x.re),
                 "f"(x.im), "l"(to), "r"(+wanted), "r"(+aligned)
                 : "memory");
}

DEVICE void store_if(bool wanted, char *to, bool aligned, complex<double> x)
{
    asm volatile(IF_WANTED_PAIR("st.global.v2.f64 [%2], {%0, %1}", "st.global.f64 [%2], %0",
                                "st.global.f64 [%2+8], %1")::"d"(x.re),
                 "d"(x.im), "l"(to), "r"(+wanted), "r"(+aligned)
                 : "memory");
}

/* Asks for a line of global memory to be in the second cache. Any address will do. */
DEVICE void prefetch(const char *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/* Shared memory in one piece, which the compiler would take apart again. */
DEVICE sixteen_bytes load_whole(const sixteen_bytes &from)
{
    sixteen_bytes x;
    asm volatile("ld.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x.word[0]), "=r"(x.word[1]), "=r"(x.word[2]), "=r"(x.word[3])
                 : "r"((unsigned)__cvta_generic_to_shared(&from))
                 : "memory");
    return x;
}

DEVICE void store_whole(sixteen_bytes &to, sixteen_bytes x)
{
    asm volatile("st.shared.v4.b32 [%4], {%0, %1, %2, %3};" ::"r"(x.word[0]), "r"(x.word[1]),
                 "r"(x.word[2]), "r"(x.word[3]), "r"((unsigned)__cvta_generic_to_shared(&to))
                 : "memory");
}

#define ZEROS_UNLESS_VALID(level)                                                                  \
    "{ .reg .pred p; setp.eq.b32 p, %3, 0; cp.async." level                                        \
    ".shared.global.L2::128B [%0], [%1], %2, p; }"

/* Starts a copy from global to shared memory, or of zeros if it is not `valid`. */
template <int BYTES>
DEVICE void copy_async(void *to, const char *from, bool valid)
{
    const unsigned address = __cvta_generic_to_shared(to);
    if constexpr (BYTES == 16) /* which alone can go past the L1 cache */
        asm volatile(ZEROS_UNLESS_VALID("cg")::"r"(address), "l"(from), "n"(BYTES), "r"(+valid)
                     : "memory");
    else
        asm volatile(ZEROS_UNLESS_VALID("ca")::"r"(address), "l"(from), "n"(BYTES), "r"(+valid)
                     : "memory");
}

DEVICE void commit_copies()
{
    asm volatile("cp.async.commit_group;" ::: "memory");
}

/* Waits until at most PENDING of this thread's committed groups of copies are under way. */
template <int PENDING>
DEVICE void wait_for_copies()
{
    asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
}

/* C += A B on the tensor cores, for A of 16 x 4 and B of 4 x 8. With g = lane / 4 and t = lane % 4:
 * top = A(g, t), bottom = A(g + 8, t), b = B(t, g);
 * c = C(g, 2t), C(g, 2t + 1), C(g + 8, 2t), C(g + 8, 2t + 1). */
DEVICE void mma(double (&c)[4], double top, double bottom, double b)
{
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
        : "d"(top), "d"(bottom), "d"(b));
#else
    UNROLL
    for (int i = 0; i < 4; i += 2)
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(c[i]), "+d"(c[i + 1])
            : "d"(i == 0 ? top : bottom), "d"(b));
#endif
}

/* 1 / x to about 20 bits, for a normal x with a normal reciprocal; and right for 0 and infinity. */
DEVICE float rough_reciprocal(float x)
{
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

DEVICE double rough_reciprocal(double x)
{
    asm("rcp.approx.ftz.f64 %0, %0;" : "+d"(x));
    return x;
}

#else

DEVICE char *shared_memory()
{
    return emulated_shared_memory();
}

DEVICE void await_earlier_kernels()
{
    emulated_await_earlier_kernels();
}

DEVICE void sync_cluster(EMULATOR_CALLER)
{
    emulated_sync_cluster(at);
}

template <class X>
DEVICE X &in_block(X &own, int rank)
{
    return *(X *)emulated_in_block(&own, rank);
}

DEVICE int anew(int x)
{
    return x;
}

template <class R>
DEVICE R either(bool first, R a, R b)
{
    return first ? a : b;
}

template <class T>
DEVICE void load_if(bool wanted, const char *from, bool aligned, T &x)
{
    if (wanted && aligned)
        x = *(const T *)from;
    else if (wanted)
        memcpy(&x, from, sizeof x);
}

template <class T>
DEVICE void store_if(bool wanted, char *to, bool aligned, T x)
{
    if (wanted && aligned)
        *(T *)to = x;
    else if (wanted)
        memcpy(to, &x, sizeof x);
}

DEVICE void prefetch(const char *)
{
}

DEVICE sixteen_bytes load_whole(const sixteen_bytes &from)
{
    return from;
}

DEVICE void store_whole(sixteen_bytes &to, sixteen_bytes x)
{
    to = x;
}

template <int BYTES>
DEVICE void copy_async(void *to, const char *from, bool valid)
{
    emulated_copy_async(to, from, BYTES, valid);
}

DEVICE void commit_copies()
{
    emulated_commit_copies();
}

template <int PENDING>
DEVICE void wait_for_copies()
{
    emulated_wait_copies(PENDING);
}

DEVICE void mma(double (&c)[4], double top, double bottom, double b)
{
    const double a[] = {top, bottom};
    emulated_mma(c, a, &b);
}

template <class R>
DEVICE R rough_reciprocal(R x)
{
    return (R)(1 - 0x1p-21) / x;
}

#endif

#endif
