#!/bin/bash
# Tests the MUSIC example.
#
# usage: music.sh PROGRAM

program=${1:?usage: $0 PROGRAM}
source "$(dirname "$0")/harness.sh"

rms_error_is_between() { # least most [arguments]
    run "${@:3}" &&
        awk -v least="$1" -v most="$2" '$1 == "RMS" { ok = $3 >= least && $3 < most }
                                        END { exit !ok }' "$log"
}

refuses() { # message arguments
    run "${@:2}"
    [[ $? == 1 ]] && grep -q "^music: .*$1" "$log"
}

# The Cramer-Rao bound for a lone source at broadside is 0.034 degrees here.
finds_the_directions() { rms_error_is_between 0.034 0.07; }

stays_on_the_cpu_if_asked() {
    rms_error_is_between 0.034 0.07 --cpu && grep -q '^device: *CPU' "$log"
}

is_as_exact_as_its_grid_without_noise() { rms_error_is_between 0 0.01 --snr 100; }

needs_fewer_snapshots_than_sensors() { rms_error_is_between 0 0.02 --snapshots 6 --snr 50; }

fails_when_the_noise_drowns_the_sources() { refuses 'off by more than 1 degree' --snr -30; }

refuses_bad_options() {
    refuses 'from 3 to 2000' --snapshots 2 && refuses 'from 3 to 2000' --snapshots &&
        refuses 'needs a number' --snr 1,5 && refuses 'needs a number' --snr nan &&
        refuses 'needs a number' --snr '' && refuses unexpected file
}

names_the_bad_line_of_a_tuning_file() {
    printf 'shoal-tuning 1\ndevice CPU\nnonsense\n' >"$work/tuning"
    SHOAL_TUNING=$work/tuning refuses 'tuning, line 3' --cpu
}

check finds_the_directions
check stays_on_the_cpu_if_asked
check is_as_exact_as_its_grid_without_noise
check needs_fewer_snapshots_than_sensors
check fails_when_the_noise_drowns_the_sources
check refuses_bad_options
check names_the_bad_line_of_a_tuning_file
((failures == 0))
