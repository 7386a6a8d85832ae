#!/usr/bin/env bash
# Learns a plant from a healthy period, and then watches it on a pipe.
set -euo pipefail
plant=(robsid simulate --model "$(dirname "$0")/tanks.json" --noise 0.05)

"${plant[@]}" --steps 3000 --share 0 -o healthy.csv
robsid fit healthy.csv -o model.json >/dev/null

# On a real plant the left side is `tail -n +1 -f plant.csv`, or whatever prints its rows.
status=0
"${plant[@]}" --steps 500 --attack burst --attacks 12 --size 1 --seed 1 |
  robsid monitor model.json || status=$?
if ((status == 3)); then echo "The plant needs a look."; else exit "$status"; fi
