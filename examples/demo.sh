#!/usr/bin/env bash
# Three tanks in a row are attacked at one step in five. Least squares is misled; robsid is not.
set -euo pipefail
cp "$(dirname "$0")/tanks.json" .

show() {
  printf '\n# %s\n$ %s\n' "$1" "${*:2}"
  "${@:2}"
}

show "The true plant" cat tanks.json
show "A log of it, under attack" \
  robsid simulate --model tanks.json --steps 600 --noise 0.01 --attack one-sided --share 0.2 -o log.csv
show "Least squares" robsid fit log.csv --method least-squares -o least-squares.json
show "The robust fit" robsid fit log.csv -o robust.json --report report.html
robsid simulate --model tanks.json --noise 0.01 --share 0 --seed 1 -o healthy.csv
show "Least squares on a new, healthy log" robsid validate least-squares.json healthy.csv
show "The robust model on that log" robsid validate robust.json healthy.csv
