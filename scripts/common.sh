# shellcheck shell=bash
# What the other scripts share. Sourcing it enters the project's folder.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.."

# Each is a program or a file, and the Debian package that has it.
# shellcheck disable=SC2034
BUILD_NEEDS=(
  javac:default-jdk-headless mvn:maven cmake:cmake make:make g++:g++
  mpicc:libopenmpi-dev mpirun:openmpi-bin
)

# shellcheck disable=SC2034
MPICH_NEEDS=(mpiexec.mpich:mpich "/usr/include/$(uname -m)-linux-gnu/mpich/mpi.h:libmpich-dev")

is_present() {
  if [[ $1 == /* ]]; then [[ -e $1 ]]; else command -v "$1" > /dev/null; fi
}

# Installs what is missing of the needs that are given, or lists it where there is no apt.
install_missing() {
  local need missing=() packages=() as_root=()
  for need in "$@"; do
    if ! is_present "${need%:*}"; then
      missing+=("${need%:*}")
      packages+=("${need#*:}")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  if ! is_present apt-get || ! is_present "${as_root[0]:-env}"; then
    echo "Please install: ${missing[*]} (on Debian: ${packages[*]})" >&2
    return 1
  fi
  echo "Installing ${packages[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the package lists as they are" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${packages[@]}" > /dev/null
}

# Installs packages of conda-forge into target/tools/$1, unless they are there.
install_from_conda() {
  local prefix=$PWD/target/tools/$1 installer
  shift
  [[ ! -e $prefix/.complete ]] || return 0
  if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "Please install micromamba, mamba or conda: this needs $* from conda-forge" >&2
    return 1
  fi
  echo "Installing $* into $prefix" >&2
  rm -rf "$prefix"
  "$installer" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" > /dev/null
  touch "$prefix/.complete"
}

# Installs the tools that lint and test the pages into node_modules, unless they are there.
install_from_npm() {
  install_missing node:nodejs npm:npm
  [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
    npm ci --silent --ignore-scripts --no-audit --no-fund
}

# Keeps Open MPI on this machine, whatever its cores and its user.
keep_mpi_local() {
  export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm,pt2pt
  export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_rmaps_base_oversubscribe=1
  if ((EUID == 0)); then
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  fi
}

maven() {
  mvn --batch-mode --no-transfer-progress "$@"
}
