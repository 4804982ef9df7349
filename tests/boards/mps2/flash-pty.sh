#!/bin/sh
# flash-pty.sh IMAGE [QEMU_OPTION...]: stands in for a flash tool. It stays running, and ./port appears late.
rm -f port
stdbuf -oL qemu-system-arm -M mps2-an386 -display none -monitor none -serial pty -pidfile qemu.pid \
    -kernel "$@" | while read -r line; do
    case $line in
    *'redirected to '*)
        line=${line#*redirected to }
        ln -s "${line%% *}" port
        ;;
    esac
done
