# Copy this to .gitlab-ci.yml in a PRIVATE project: the kit holds the answers.
# It grades the repositories in repositories.txt or, without that file, the folder submissions.
variables:
  KIT: ./kit # A folder in this project, or git+https://...
  QUEENS_CACHE: $CI_PROJECT_DIR/.queens-cache
  GIT_LFS_SKIP_SMUDGE: "1"
  GIT_TERMINAL_PROMPT: "0"

grade:
  image: python:3.12
  cache:
    key: queens
    paths: [.queens-cache]
  script:
    - python -m pip install "$KIT"
    - mkdir -p "$QUEENS_CACHE" && chmod 700 "$QUEENS_CACHE" # A runner may leave it open to all.
    - |
      class=submissions
      if [ -f repositories.txt ]; then
        class=cloned
        options=(-c core.symlinks=false -c core.hooksPath=/dev/null)
        if [ -n "${STUDENTS_TOKEN:-}" ]; then
          login=$(printf 'oauth2:%s' "$STUDENTS_TOKEN" | base64 -w0)
          options+=(-c "http.$CI_SERVER_URL/.extraheader=Authorization: basic $login")
        fi
        mkdir cloned
        while read -r id url || [ -n "$id" ]; do
          case "$id" in "" | \#*) continue ;; esac
          # A clone that fails leaves an empty folder, which is reported as needing review.
          mkdir "cloned/$id"
          git "${options[@]}" clone --quiet --depth 1 -- "$url" "cloned/$id" </dev/null >/dev/null 2>&1 ||
            echo "Could not clone the repository of $id"
        done < <(tr -d '\r' < repositories.txt)
      fi
      options=()
      if [ -f course.toml ]; then options+=(--course course.toml); fi
      queens grade "$class" --out grades "${options[@]}"
  artifacts:
    when: always
    paths: [grades]
