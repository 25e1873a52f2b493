#!/bin/bash
# Draws FOLDER/ROUTINE-PRECISION.svg from shoal-bench's CSV: the time of a member over its order,
# beside the peers and the floor. It takes the rows with fixed sizes, square members and no variant.
#
# usage: plots.sh CSV FOLDER
set -euo pipefail

csv=${1:?usage: $0 CSV FOLDER} folder=${2:?usage: $0 CSV FOLDER}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A file of points for each plot. Only plain words become names, which gnuplot then gets as text.
awk -F, -v work="$work" '
    function each(name) { return at[name] && $at[name] > 0 ? $at[name] / $at["batch"] : "NaN" }
    { sub(/\r$/, "") }
    NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
    at["time_us"] && $at["sizes"] $at["variant"] == "" && $at["m"] == $at["n"] && $at["batch"] > 0 {
        name = $at["op"] "-" $at["precision"]
        if (name ~ /^[a-z_]+-[sdcz]$/)
            print $at["n"] + 0, each("time_us"), each("peer_us"), each("mkl_us"), each("floor_us") \
                >(work "/" name)
    }' <"$csv"
if [[ -z $(ls "$work") ]]; then
    echo "$0: $csv has no row to draw; it must be as shoal-bench --csv wrote it" >&2
    exit 1
fi

mkdir -p -- "$folder"
for points in "$work"/*; do
    name=${points##*/}
    (cd "$work" && gnuplot) >"$folder/$name.svg" <<END
set terminal svg size 640,420 background "white" noenhanced
set title "${name%-*}, precision ${name#*-}"
set xlabel "order"; set logscale x 2
set ylabel "microseconds a member"; set logscale y
set key top left; set grid
set datafile missing NaN
# A curve for each column that has a figure. Rows of one order are averaged.
curves = ""
do for [c = 2:5] {
    if (system("cut -d' ' -f".c." $name | grep -cv NaN || true") + 0 > 0) { curves = curves." ".c }
}
plot for [c in curves] "$name" using 1:(column(c + 0)) smooth unique with linespoints \
    linetype c - 1 linewidth 2 title word("Shoal peer MKL floor", c - 1)
END
done
