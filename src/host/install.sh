#!/bin/sh
# install.sh install PREFIX BINARY, or install.sh uninstall PREFIX; `make` calls it from the top of the source.
# Every file installed is listed in a manifest, and only files listed there are ever replaced or removed.
set -eu
umask 022
prefix=$2
home=lib/vela
manifest=$prefix/$home/manifest

refuse() {
    echo "$1" >&2
    exit 1
}

remove_listed() {
    while IFS= read -r file; do rm -f "$prefix/$file"; done <"$manifest"
    rm "$manifest"
    find "$prefix/$home" -type d -empty -delete
}

# put MODE SOURCE TARGET
put() {
    echo "$3" >>"$manifest"
    mkdir -p "$(dirname "$prefix/$3")"
    install -m "$1" "$2" "$prefix/$3"
}

if [ "$1" = uninstall ]; then
    [ -f "$manifest" ] || refuse "vela is not installed under $prefix"
    remove_listed
    exit
fi

if [ -f "$manifest" ]; then
    remove_listed
else
    for taken in "$prefix/bin/vela" "$prefix/$home/lua"; do
        [ ! -e "$taken" ] || refuse "$taken exists, and make install did not put it there"
    done
fi

mkdir -p "$prefix/$home/stubs" "$prefix/bin"
put 755 "$3" $home/bin/vela
# Written in place, so that sudo leaves nothing of root's in build/.
echo $home/stubs/vela.lua >>"$manifest"
"$3" -e 'io.write(require "vela.shell.help.stub"())' >"$prefix/$home/stubs/vela.lua"
put 644 doc/vela.1 share/man/man1/vela.1
find lua data examples doc -type f ! -name '.*' ! -name '*.mk' | while IFS= read -r file; do
    put 644 "$file" "$home/$file"
done
echo bin/vela >>"$manifest"
ln -s ../$home/bin/vela "$prefix/bin/vela"
echo "Installed $prefix/bin/vela; the examples are in $prefix/$home/examples."
