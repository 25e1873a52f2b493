/* The routines of shoal/covariance.h. */
#include "tests/routines/routines.h"

Test(covariance, is_accurate_in_every_shape)
{
    check_every_shape(&covariance);
}

Test(covariance, is_accurate_with_every_kernel)
{
    check_every_kernel(&covariance);
}

Test(cross_covariance, is_accurate_in_every_shape)
{
    check_every_shape(&cross_covariance);
}

Test(cross_covariance, is_accurate_with_every_kernel)
{
    check_every_kernel(&cross_covariance);
}

Test(cov_solve, is_accurate_in_every_shape)
{
    check_every_shape(&cov_solve);
}

Test(cov_solve, is_accurate_with_every_kernel)
{
    check_every_kernel(&cov_solve);
}
