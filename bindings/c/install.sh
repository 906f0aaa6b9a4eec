#!/bin/sh
# The Makefile's `install` step: copies what is in the given folder, and writes the pkg-config and CMake files.
set -eu

build=$1
prefix=$(realpath --canonicalize-missing --no-symlinks -- "${PREFIX:?}")
lib=${LIBDIR:-$prefix/lib}
include=${INCLUDEDIR:-$prefix/include}
staging=${DESTDIR:-}

escaped() { printf %s "$1" | sed 's/[ #"'\''\\]/\\&/g'; }

# Its name, its static archive, its description, and the rest of its pkg-config file.
package() {
    install -D -m 644 -t "$staging$include" "$build/$1.h"
    install -D -m 644 -t "$staging$lib" "$build/$2"
    install -m 755 "$build/lib$1.so" "$staging$lib/lib$1.so.$VERSION"
    ln -sf "lib$1.so.$VERSION" "$staging$lib/lib$1.so.$ABI"
    ln -sf "lib$1.so.$ABI" "$staging$lib/lib$1.so"
    name=$(echo "$1" | tr _ -)
    mkdir -p "$staging$lib/pkgconfig"
    cat > "$staging$lib/pkgconfig/$name.pc" <<END
prefix=$(escaped "$prefix")
libdir=$(escaped "$lib")
includedir=$(escaped "$include")

Name: $name
Description: $3
Version: $VERSION
$4
END
}

package ulpwise libulpwise.a "Vectorised math functions with stated error limits" "Cflags: -I\${includedir}
Libs: -L\${libdir} -lulpwise
Libs.private: $SYSTEM_LIBRARIES"

# It finds the rest from its own place, so the installed tree can be moved.
cmake=$staging$lib/cmake/ulpwise
mkdir -p "$cmake"
{
    echo "set(_ulpwise_abi $ABI)"
    echo "set(_ulpwise_system_libraries $SYSTEM_LIBRARIES)"
    echo "set(_ulpwise_include [==[$(realpath --canonicalize-missing --relative-to "$staging$lib" -- "$staging$include")]==])"
    cat cmake/ulpwise-config.cmake
} > "$cmake/ulpwise-config.cmake"
{ echo "set(PACKAGE_VERSION $VERSION)" && cat cmake/ulpwise-config-version.cmake; } > "$cmake/ulpwise-config-version.cmake"

for library in ulpwise_mvec ulpwise_mvec_nearest; do
    [ -e "$build/lib$library.so" ] || continue
    package "$library" "lib${library}_scalars.a" "ulpwise in the place of libmvec" "Requires: ulpwise
Cflags: -I\${includedir}
Libs: -L\${libdir} -l$library -l${library}_scalars"
done
