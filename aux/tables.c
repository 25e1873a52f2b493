/* The files of aux/tables/, as strings. */
#include "aux/tuning.h"

const char cpu_table[] = {
#embed "tables/cpu.txt"
    , 0};

const char cuda_table[] = {
#embed "tables/cuda.txt"
    , 0};

const char hopper_table[] = {
#embed "tables/hopper.txt"
    , 0};
