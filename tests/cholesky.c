/* The routines of shoal/cholesky.h. */
#include "tests/routines/routines.h"

Test(potrf, is_accurate_in_every_shape)
{
    check_every_shape(&potrf);
}

Test(potrf, is_accurate_with_every_kernel)
{
    check_every_kernel(&potrf);
}

Test(potf2, is_accurate_in_every_shape)
{
    check_every_shape(&potf2);
}

Test(potf2, is_accurate_with_every_kernel)
{
    check_every_kernel(&potf2);
}

Test(potrs, is_accurate_in_every_shape)
{
    check_every_shape(&potrs);
}

Test(potrs, is_accurate_with_every_kernel)
{
    check_every_kernel(&potrs);
}

Test(posv, is_accurate_in_every_shape)
{
    check_every_shape(&posv);
}

Test(posv, is_accurate_with_every_kernel)
{
    check_every_kernel(&posv);
}
