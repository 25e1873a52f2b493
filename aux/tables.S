/* Embeds the files of aux/tables/ as C strings. */
        .section .rodata

        .macro table name
        .globl \name\()_table
        .hidden \name\()_table
\name\()_table:
        .incbin "aux/tables/\name\().txt"
        .byte 0
        .endm

        table cpu
        table cuda
        table hopper

        .section .note.GNU-stack, "", %progbits
