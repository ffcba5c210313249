# Copy this to .github/workflows/grade.yml in a PRIVATE repository: the kit holds the answers.
# It grades the repositories in repositories.txt or, without that file, the folder submissions.
name: Grade

on: [push, workflow_dispatch]

permissions:
  contents: read

env:
  KIT: ./kit # A folder in this repository, or git+https://...

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the kit
        run: python -m pip install "$KIT"
      - uses: actions/cache@v5
        with:
          path: ~/.cache/queens-kit
          key: queens-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('kit/pyproject.toml', 'kit/grader/judge/guest/*.py', 'kit/grader/runners/sandbox/*.py', '.github/workflows/grade.yml') }}
      - name: Fetch the students' repositories
        env:
          TOKEN: ${{ secrets.STUDENTS_TOKEN }}
          GIT_LFS_SKIP_SMUDGE: "1"
          GIT_TERMINAL_PROMPT: "0"
        run: |
          [ -f repositories.txt ] || exit 0
          options=(-c core.symlinks=false -c core.hooksPath=/dev/null)
          if [ -n "$TOKEN" ]; then
            login=$(printf 'x-access-token:%s' "$TOKEN" | base64 -w0)
            options+=(-c "http.https://github.com/.extraheader=Authorization: basic $login")
          fi
          mkdir cloned
          while read -r id url || [ -n "$id" ]; do
            case "$id" in "" | \#*) continue ;; esac
            # A clone that fails leaves an empty folder, which is reported as needing review.
            mkdir "cloned/$id"
            git "${options[@]}" clone --quiet --depth 1 -- "$url" "cloned/$id" </dev/null >/dev/null 2>&1 ||
              echo "Could not clone the repository of $id"
          done < <(tr -d '\r' < repositories.txt)
      - name: Grade
        run: |
          class=submissions
          if [ -f repositories.txt ]; then class=cloned; fi
          options=()
          if [ -f course.toml ]; then options+=(--course course.toml); fi
          queens grade "$class" --out grades "${options[@]}"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: grades
          path: grades
