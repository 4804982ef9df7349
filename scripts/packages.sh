# shellcheck shell=bash
# The Debian 12 packages that ./dev installs, by group. It gives this file `root` and `fail`.
#
# PACKAGE:PROOF counts as present if PROOF is, however it was installed. A proof is a program, a
# pkg-config file or a path, and a comma means "or". Without one, dpkg is asked.
declare -A packages=(
    [build]='gcc:cc libc6-dev cmake:cmake ninja-build:ninja,make pkg-config:pkg-config
        libyaml-dev:yaml-0.1.pc libssl-dev:libcrypto.pc libjansson-dev:jansson.pc
        libmpfr-dev:mpfr.pc'
    [languages]='g++:c++ gfortran:gfortran'
    [develop]='@build ninja-build:ninja g++:c++ clang:clang libcmocka-dev:cmocka.pc'
    [lint]='@develop clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck'
    [fuzz]='@develop libclang-rt-14-dev'
    [test]='@develop @languages git:git lld:ld.lld llvm-14-tools python3:python3
        make:make ccache:ccache
        libomp-14-dev:/usr/lib/llvm-14/lib/libomp.so,/usr/lib/llvm-19/lib/libomp.so
        qemu-user:qemu-s390x
        qemu-system-arm:qemu-system-arm gcc-s390x-linux-gnu:s390x-linux-gnu-gcc
        libc6-dev-s390x-cross gcc-arm-none-eabi:arm-none-eabi-gcc picolibc-arm-none-eabi
        openssh-client:ssh libwrap0 libnss-wrapper busybox:busybox procps:/bin/kill'
    [boards]='qemu-user qemu-system-arm qemu-system-misc
        gcc-arm-none-eabi picolibc-arm-none-eabi
        gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf
        gcc-aarch64-linux-gnu g++-aarch64-linux-gnu gfortran-aarch64-linux-gnu libc6-dev-arm64-cross
        gcc-arm-linux-gnueabihf libc6-dev-armhf-cross gcc-riscv64-linux-gnu libc6-dev-riscv64-cross
        gcc-s390x-linux-gnu libc6-dev-s390x-cross gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross
        gcc-i686-linux-gnu libc6-dev-i386-cross'
    [compilers]='gcc-11 g++-11 gfortran-11 clang-13 lld-13 clang-14 lld-14 clang-16 lld-16
        clang-19 lld-19 libclang-rt-19-dev llvm-19-tools flang-19 clang-22 lld-22 musl-tools'
    [projects]='meson:meson automake:automake libtool:libtoolize'
    [browser]='chromium:chromium'
    [mpi]='mpich:mpirun.mpich libmpich-dev'
    [slurm]='slurm-client:sbatch slurmctld slurmd munge iproute2:ip'
    [package]='@build dpkg-dev:dpkg-shlibdeps file:file man-db:man'
)

package_groups() {
    printf '%s\n' "${!packages[@]}" | sort | xargs
}

# is_present PACKAGE[:PROOF,...]
is_present() {
    local proofs proof
    if [[ $1 != *:* ]]; then
        # Other distributions have other names, so there the build's own errors must do.
        command -v dpkg-query >/dev/null || return 0
        [[ $(dpkg-query --show --showformat=' ${db:Status-Status}' "$1" 2>&1) == *' installed'* ]]
        return
    fi
    IFS=, read -ra proofs <<<"${1#*:}"
    for proof in "${proofs[@]}"; do
        case $proof in
        *.pc) pkg-config --exists "${proof%.pc}" 2>/dev/null && return ;;
        /*) [[ -e $proof ]] && return ;;
        *) command -v "$proof" >/dev/null && return ;;
        esac
    done
    return 1
}

missing_packages() {
    local group entry
    for group; do
        for entry in ${packages[$group]}; do
            case $entry in
            @*) missing_packages "${entry#@}" ;;
            *) is_present "$entry" || echo "${entry%%:*}" ;;
            esac
        done
    done | sort -u
}

# as_root ADVICE COMMAND...
as_root() {
    local sudo=()
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "you are not root, and there is no sudo. $1"
        sudo=(sudo)
    fi
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive "${@:2}" >/dev/null ||
        fail "'${*:2}' failed. $1"
}

install_packages() {
    local advice=$'Have root run:\n'
    advice+="    apt-get update && apt-get install --no-install-recommends $*"
    command -v apt-get >/dev/null || fail "install what Debian calls: $*"
    echo "dev: installing $*" >&2
    # One unreachable source fails the update, though the install may not need it.
    as_root "$advice" sh -c 'apt-get update -qq || true'
    as_root "$advice" apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$@"
}

# The tests start their own sshd. Installing its package would start the system's too.
unpack_sshd() (
    local folder=${root:?}/build/sshd
    if [[ -x /usr/sbin/sshd || -x $folder/usr/sbin/sshd ]] || ! command -v apt-get >/dev/null; then
        return
    fi
    mkdir -p "$folder"
    cd "$folder" || return
    if ! apt-get download -qq openssh-server 2>/dev/null; then
        as_root "Have root run: apt-get update" apt-get update -qq
        apt-get download -qq openssh-server
    fi
    dpkg -x openssh-server_*.deb .
    rm openssh-server_*.deb
)

# The same goes for Slurm's daemons and munge, so they are installed masked.
mask_slurm_services() {
    local package
    for package; do
        if [[ $package =~ ^(slurmctld|slurmd|munge)$ && -d /run/systemd/system ]]; then
            echo "dev: masking $package.service; \`systemctl unmask $package\` undoes that" >&2
            as_root "Have root run: systemctl mask $package" systemctl mask "$package.service"
        fi
    done
}

install_groups() {
    local group missing
    for group; do
        [[ ${packages[${group:-none}]+known} ]] ||
            fail "no group is named '$group'; there are: $(package_groups)"
    done
    mapfile -t missing < <(missing_packages "$@")
    if ((${#missing[@]})); then
        mask_slurm_services "${missing[@]}"
        install_packages "${missing[@]}"
    fi
    [[ " $* " != *' test '* ]] || unpack_sshd
}
