/* The routines of shoal/lu.h. */
#include "tests/routines/routines.h"

Test(getrf_nopiv, is_accurate_in_every_shape)
{
    check_every_shape(&getrf_nopiv);
}

Test(getrf_nopiv, is_accurate_with_every_kernel)
{
    check_every_kernel(&getrf_nopiv);
}

Test(getrs_nopiv, is_accurate_in_every_shape)
{
    check_every_shape(&getrs_nopiv);
}

Test(getrs_nopiv, is_accurate_with_every_kernel)
{
    check_every_kernel(&getrs_nopiv);
}

Test(gesv_nopiv, is_accurate_in_every_shape)
{
    check_every_shape(&gesv_nopiv);
}

Test(gesv_nopiv, is_accurate_with_every_kernel)
{
    check_every_kernel(&gesv_nopiv);
}
