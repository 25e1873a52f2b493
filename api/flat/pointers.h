/* set_pointer and displace_pointers, for any type. */
#ifndef API_FLAT_POINTERS_H
#define API_FLAT_POINTERS_H

#include <shoal/queue.h>

shoal_status point_into_strided(shoal_queue *queue, shoal_type type, void *out, const void *A,
                                int lda, int row, int column, int stride, int count);
shoal_status point_into_members(shoal_queue *queue, shoal_type type, void *out, const void *A,
                                int lda, int row, int column, int count);

#endif
