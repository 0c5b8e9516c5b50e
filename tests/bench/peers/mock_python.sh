#!/bin/sh
# Answers in the words of the peers' scripts, with made-up figures, so that `make try-tools` can run vela's side of a race.
case "$2" in
*/peers.py)
    awk 'BEGIN { print "H0_1,x"; for (i = 1; i <= 200; i++) print 70 + rand() "," rand() }' >"$3/draws.csv"
    echo 1
    ;;
*/dark_energy.py) echo "ess $5 wall $5 s" ;;
*) echo 1 ;;
esac
