#!/bin/bash -p
# Keeps one snapshot. It lies in PROJECT/.berth-snapshots/KEY, beside these, each of which stands for the project's parent:
#
#   copy     where the jobs run: the files as submitted, and links to all else
#   base     what the project's side of each copied file was last known to hold
#   landed   the new files that have been put in the project
#
# It removes nothing outside its own folder, and replaces a file only if nobody else has changed that.

# For the job, in case the user has exported a name that is also used here.
berth_variables=$(export -p)
here=${0%/*}
project=${here%/.berth-snapshots/*}
original=${project%/*}
name=${project##*/}

exists() { [[ -e $1 || -L $1 ]]; }
make_folder_for() { [[ -d ${1%/*} ]] || mkdir -p -- "${1%/*}" 2>/dev/null; }

# take FOLDER: copies the files that "names" lists. The jobs start in FOLDER, which must not be a link out of the copy.
take() {
  mkdir -p "$here/copy/$name/$1" "$here/landed" "$here/running" &&
    (cd "$project" && xargs -0r cp -pP --parents -t "$here/copy/$name" <"$here/names") &&
    find "$here/copy" -type d ! -perm -u+w -exec chmod u+w {} + &&
    cp -a --reflink=auto "$here/copy" "$here/base" &&
    link all &&
    touch "$here/taken"
}

# Prints what the original has and the copy lacks, but not what a job has removed.
unlinked() {
  local folder entry file
  shopt -s nullglob dotglob
  while IFS= read -rd '' folder; do
    for entry in "$original/$folder"*; do
      file=${entry#"$original"/}
      case ${file##*/} in .git | .berth-snapshots | __pycache__ | slurm-*.out) continue ;; esac
      exists "$here/copy/$file" || exists "$here/base/$file" || exists "$here/landed/$file" || printf '%s\0' "$file"
    done
  done < <(printf '\0' && find "$here/copy" -mindepth 1 -type d -printf '%P/\0')
}

# Passes on what git ignores in the project. Where git cannot tell, data matters more than new code.
ignored() {
  local file files=()
  while IFS= read -rd '' file; do [[ $file != "$name"/* ]] || files+=("./${file#"$name"/}"); done
  ((${#files[@]})) || return 0
  printf '%s\0' "${files[@]}" |
    { git -C "$project" check-ignore -z --stdin 2>/dev/null || (($? == 1)) || printf '%s\0' "${files[@]}"; } |
    while IFS= read -rd '' file; do printf '%s\0' "$name/${file#./}"; done
}

# link all|ignored: one ln for each folder. Another task may be making the same links.
link() {
  local file folder='' targets=()
  make_links() { ((${#targets[@]} == 0)) || printf '%s\0' "${targets[@]}" | xargs -0 ln -s -t "$here/copy/$folder" 2>/dev/null; }
  while IFS= read -rd '' file; do
    if [[ ${file%"${file##*/}"} != "$folder" ]]; then
      make_links
      folder=${file%"${file##*/}"} targets=()
    fi
    targets+=("$original/$file")
  done < <(if [[ $1 == all ]]; then unlinked; else unlinked | ignored; fi)
  make_links || :
}

# put SOURCE DESTINATION COMMAND...: in one step, so that no reader sees half a file.
put() {
  local draft=${2%/*}/.berth-landing.$$
  make_folder_for "$2" && "${@:3}" -- "$1" "$draft" 2>/dev/null && mv -fT -- "$draft" "$2" && return
  rm -f -- "$draft"
  return 1
}

# Both sides have changed the file, so both versions stay.
set_aside() {
  local aside=$theirs.berth-$label
  [[ $mine -ef $aside ]] || cmp -s -- "$mine" "$aside" && return
  exists "$aside" ||
    echo "${file#"$name"/} was also changed in the project, so the job's version is ${aside#"$project"/}" |
    tee -a "$here/conflicts" | sed 's/^/berth: /' >&2
  put "$mine" "$aside" cp -pP --reflink=auto
}

# A copied file is landed as a copy, so that the next task cannot write over the user's next edit.
land_copied() {
  [[ $touched == no && ! $mine -nt $base && ! $mine -ot $base ]] || cmp -s -- "$mine" "$base" && return
  if cmp -s -- "$base" "$theirs" || ! exists "$theirs"; then
    cp -p -- "$mine" "$here/next.$$" && put "$here/next.$$" "$theirs" cp -p && mv -fT -- "$here/next.$$" "$base"
  elif cmp -s -- "$mine" "$theirs"; then
    put "$theirs" "$base" cp -p
  else
    set_aside
  fi
}

is_as_landed() { [[ $1 -ef $landed ]] || { [[ -f $landed ]] && cmp -s -- "$1" "$landed"; }; }
is_replaceable() {
  ! exists "$theirs" || is_as_landed "$theirs" || [[ $(find "$theirs" -prune ! -type d ! -cnewer "$here/taken") ]]
}

# A new file is landed as a hard link, which costs no room, and which a task that still writes to it fills too.
land_new() {
  [[ $mine -ef $theirs ]] && return
  # The user has moved or removed it since.
  ! exists "$theirs" && is_as_landed "$mine" && return
  cmp -s -- "$mine" "$theirs" && return
  if ! is_replaceable; then
    set_aside
  elif put "$mine" "$theirs" ln; then
    put "$mine" "$landed" ln
  else
    put "$mine" "$theirs" cp -p && put "$theirs" "$landed" cp -p
  fi
}

land_link() {
  [[ $target == "$theirs" ]] && return
  [[ -L $base && $(readlink -- "$base") == "$target" ]] && return
  [[ $target != "$here"/copy/* ]] || target=$original/${target#"$here"/copy/}
  [[ $(readlink -- "$theirs") == "$target" ]] && return
  if is_replaceable || [[ -L $landed && $(readlink -- "$landed") == "$(readlink -- "$theirs")" ]]; then
    put "$target" "$theirs" ln -s && put "$target" "$landed" ln -s
  else
    put "$target" "$theirs.berth-$label" ln -s
  fi
}

# Why the file did not land. All the files behind one obstacle give the same words.
obstacle() {
  local nearest=$theirs
  [[ $kind == d ]] || nearest=${theirs%/*}
  until [[ -z $nearest ]] || exists "$nearest"; do nearest=${nearest%/*}; done
  if [[ $kind == unreadable ]]; then
    echo "some of the job's results cannot be read; see to their permissions"
  elif [[ ! -d $nearest/ ]]; then
    echo "the job made a folder ${nearest#"$project"/}, and the project has a file of that name; move that file away"
  elif [[ ! -w $nearest/ ]]; then
    echo "the job's results cannot be written in $nearest; see to its permissions"
  else
    echo "the job's results cannot be written in $nearest; see whether the disk or your quota is full"
  fi
}

# land all|settled: the second leaves what another task may yet remove, such as a draft or an old checkpoint.
land() (
  declare -A told
  failed=0 later=(-false)
  [[ $1 == all ]] || later=(-type f \( -size +16M -o -name '*.tmp' -o -name '*.part' -o -name '*.lock' \) -o -type d -empty)
  label=$(head -n 1 "$here/jobs" 2>/dev/null) || label=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}
  # Where the file system has no locks, a race can only set a file aside needlessly.
  exec 9>>"$here/lock" && flock -w 300 9 2>/dev/null
  while read -rd '' touched kind && IFS= read -rd '' file && IFS= read -rd '' target; do
    mine=$here/copy/$file base=$here/base/$file landed=$here/landed/$file theirs=$original/$file
    case $kind in
    d) [[ -d $base || -d $theirs || -d $landed ]] || mkdir -p -- "$theirs" "$landed" 2>/dev/null ;;
    l) land_link ;;
    f) if [[ -f $base && ! -L $base ]]; then land_copied; else land_new; fi ;;
    unreadable) false ;;
    esac && continue
    failed=1 cause=$(obstacle)
    [[ ${told[$cause]} ]] || echo "berth: $cause" >&2
    told[$cause]=yes
  done < <(find "$here/copy" -mindepth 1 -name __pycache__ -prune -o \( "${later[@]}" \) -o \
    \( -cnewer "$here/taken" -printf yes -o -printf no \) -printf ' %y\0%P\0%l\0' || printf 'yes unreadable\0\0\0')
  exit "$failed"
)

# run SCRIPT FOLDER LINKS SIGNALS ARGUMENT...
run() {
  local child signal status interrupted others received
  (link "$3")
  : >"$here/running/$SLURM_JOB_ID"
  # Every process of the job gets the TERM that ends it, and this one stays to land the results.
  trap 'interrupted=1 received=TERM' TERM
  # shellcheck disable=SC2064
  for signal in $4; do trap "interrupted=1 received=$signal; kill -$signal \$child 2>/dev/null" "$signal"; done
  (
    trap - INT QUIT
    set -- "$project" "$here/copy/$name" "$2" "$here/$1" "${@:5}"
    eval "$berth_variables" 2>/dev/null
    cd "$2/$3" || exit 125
    [[ $SLURM_SUBMIT_DIR/ != "$1"/* ]] || export SLURM_SUBMIT_DIR=$2${SLURM_SUBMIT_DIR#"$1"}
    BERTH_PROJECT=$1 exec "${@:4}"
  ) <&0 &
  child=$! interrupted=1
  while ((interrupted)); do
    interrupted=0
    wait "$child" 2>/dev/null
    status=$?
  done
  trap '' TERM HUP INT
  # bash loses the status, and gives -1, if the child dies in the moment that a trap interrupts the wait.
  ((status >= 0)) || status=$((128 + $(kill -l "$received")))
  rm -f "$here/running/$SLURM_JOB_ID"
  others=$(ls -A "$here/running")
  # Among running tasks, files come and go, and what does not land now is tried again by the next.
  if [[ $others ]]; then land settled 2>/dev/null; else land all || ((status)) || status=125; fi
  # A job that a signal killed must end by that signal, as it would with no keeper.
  if [[ $received ]] && ((status == 128 + $(kill -l "$received"))); then
    trap - "$received"
    kill "-$received" $$
  fi
  exit "$status"
}

# Only once every result is in the project. Prints the conflicts. What a job wrote two folders above the project stays.
remove() {
  if [[ -e $here/taken ]]; then
    land all 2>&1 | grep -v 'was also changed in the project' >&2
    ((PIPESTATUS[0] == 0)) || exit 1
    cat "$here/conflicts" 2>/dev/null
  fi
  cd "$here" && rm -f taken || exit
  find copy base landed -type d ! -perm -u+w -exec chmod u+w {} + 2>/dev/null
  rm -rf copy base landed running && rm -f names lock conflicts next.* script.* jobs snapshot.sh && rmdir "$here"
}

case $1 in take | run | remove) "$@" ;; esac
