#!/bin/bash
# Tests the beamformer example on its default back end: the GPU, where there is one.
#
# usage: beamformer.sh PROGRAM [RECORDING]

program=${1:?usage: $0 PROGRAM [RECORDING]}
recording=${2:-}
source "$(dirname "$0")/harness.sh"
in=$work/in.wav out=$work/out.wav

little_endian() { # bytes value
    for ((i = 0; i < $1; i++)); do printf '%b' "\\x$(printf %02x $(($2 >> 8 * i & 255)))"; done
}

# Wraps standard input as the input file. Samples of 1 byte are unsigned, and of 4 bytes floats.
make_wav() { # channels bytes-a-sample [bytes-of-data]
    cat >"$work/data"
    local size=${3:-$(wc -c <"$work/data")}
    {
        printf RIFF; little_endian 4 $((36 + size)); printf 'WAVEfmt '; little_endian 4 16
        little_endian 2 $(($2 == 4 ? 3 : 1)); little_endian 2 "$1"; little_endian 4 16000
        little_endian 4 $((16000 * $1 * $2)); little_endian 2 $(($1 * $2))
        little_endian 2 $((8 * $2)); printf data; little_endian 4 "$size"; cat "$work/data"
    } >"$in"
    truncate -s $((44 + size)) "$in"
}

silence() { head -c "$1" /dev/zero | tr '\0' '\200'; }
sound() { seq -s '' 10000 19999; }

# The first number after a label of the latest report satisfies an awk condition on x.
reported() { # label condition
    awk -F': *' -v label="$1" "\$1 == label && \$2 ~ /^[0-9]/ { x = \$2 + 0; ok = $2 }
                               END { exit !ok }" "$log"
}

# The samples of an output, one a line. They end the file, and the report says how many there are.
samples() {
    tail -c $((4 * $(awk '$1 == "input:" { print $4 }' "$log"))) "$1" | od -An -v -w4 -f
}

gives_finite_output() {
    run "$in" "$out" && reported 'worst residual' 'x < 1e-5' &&
        samples "$out" | awk '/nan|inf/ { bad = 1 } END { exit bad || !NR }'
}

refuses() { # message [output]
    rm -f "$out"
    run "$in" "${2:-$out}"
    [[ $? == 1 && ! -e $out ]] && grep -q "$1" "$log"
}

suppresses_the_interferer() {
    run && reported 'SIR gain' 'x > 18' && reported 'worst residual' 'x < 1e-5'
}

keeps_silence_silent() {
    silence 40000 | make_wav 4 1
    gives_finite_output && samples "$out" | awk '$1 != 0 { exit 1 }'
}

bridges_a_gap_of_silence() {
    { sound; silence 100000; sound; } | make_wav 4 1
    gives_finite_output
}

listens_past_a_dead_channel() {
    sound | sed 's/./\x80&/g' | make_wav 2 1
    gives_finite_output && samples "$out" | awk '$1 < -0.5 { heard = 1 } END { exit !heard }'
}

passes_mono_through() {
    sound | make_wav 1 1
    gives_finite_output && paste <(samples "$out") <(od -An -v -w1 -tu1 "$work/data") |
        awk '($1 - ($2 - 128) / 128) ^ 2 > 1e-10 { exit 1 }'
}

takes_a_single_sample() {
    printf ab | make_wav 2 1
    gives_finite_output
}

warns_of_a_loud_output() {
    little_endian 4 0x7e000000 | make_wav 1 4
    gives_finite_output && grep -q 'above full scale' "$log"
}

refuses_what_it_cannot_process() {
    make_wav 2 1 </dev/null && refuses 'no samples' &&
        little_endian 8 0x7fc00000 | make_wav 2 4 && refuses 'not finite' &&
        silence 1000 | make_wav 1000 1 && refuses '1000 channels' &&
        make_wav 2 1 $((1 << 28)) </dev/null && refuses 'too long' &&
        : >"$in" && refuses 'cannot read'
}

keeps_its_input() {
    sound | make_wav 2 1
    cp "$in" "$work/copy.wav" && ln "$in" "$work/link.wav" &&
        refuses overwrite "$work/link.wav" && cmp "$in" "$work/copy.wav"
}

agrees_with_the_cpu_on_the_recording() {
    run --cpu "$recording" "$work/cpu.wav" && cp "$recording" "$in" && gives_finite_output &&
        paste <(samples "$out") <(samples "$work/cpu.wav") |
        awk '{ error += ($1 - $2) ^ 2; energy += $2 ^ 2 } END { exit !(error < 1e-8 * energy) }'
}

check suppresses_the_interferer
grep '^device' "$log"
check keeps_silence_silent
check bridges_a_gap_of_silence
check listens_past_a_dead_channel
check passes_mono_through
check takes_a_single_sample
check warns_of_a_loud_output
check refuses_what_it_cannot_process
check keeps_its_input
if [[ -f $recording ]]; then
    check agrees_with_the_cpu_on_the_recording
else
    echo "beamformer: skipped: there is no recording at '$recording'"
fi
((failures == 0))
