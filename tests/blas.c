/* The routines of shoal/blas.h. */
#include "tests/routines/routines.h"

Test(laset, is_accurate_in_every_shape)
{
    check_every_shape(&laset);
}

Test(laset, is_accurate_with_every_kernel)
{
    check_every_kernel(&laset);
}

Test(lacpy, is_accurate_in_every_shape)
{
    check_every_shape(&lacpy);
}

Test(lacpy, is_accurate_with_every_kernel)
{
    check_every_kernel(&lacpy);
}

Test(gemm, is_accurate_in_every_shape)
{
    check_every_shape(&gemm);
}

Test(gemm, is_accurate_with_every_kernel)
{
    check_every_kernel(&gemm);
}

Test(herk, is_accurate_in_every_shape)
{
    check_every_shape(&herk);
}

Test(herk, is_accurate_with_every_kernel)
{
    check_every_kernel(&herk);
}

Test(trsm, is_accurate_in_every_shape)
{
    check_every_shape(&trsm);
}

Test(trsm, is_accurate_with_every_kernel)
{
    check_every_kernel(&trsm);
}
