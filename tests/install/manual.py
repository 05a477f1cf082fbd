"""Run the manual's commands as they are written, in an installation from a wheel or a git URL.

    make manual

It installs the last commit with pip, outside the checkout, so it needs a package index and bash.
The conda lines run only where there is conda. `make wine` stands in for the lines with `py`.
"""

import contextlib
import csv
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from shutil import copy, which
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

from evalcourse.staff.demo.samples import as_bytes
from tests.install.lab import TOKEN, user_environment
from tests.install.wine import hand_back
from tests.staff.courses import A1, hand_in, notebook
from tests.staff.lms.samples import SYSTEMS, build_sample
from tests.staff.lms.test_gradescope import entry, exported

ROOT = Path(__file__).parents[2]
FOR_CONTRIBUTORS = ("contributing.md", "figures.md")
PROGRAMS = "evalcourse|nbgrader|jupyter|make|conda|pip|python3|source|rm"
# `.ci/run` runs the first two. The third is a name in the prose.
RUN_ELSEWHERE = {"make test", "make quick", "pip install"}


def commands_in_the_manual():
    found = set()
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        if page.name not in FOR_CONTRIBUTORS:
            text = page.read_text(encoding="utf-8")
            found |= set(re.findall(rf"`((?:{PROGRAMS}) [^`\n]+)`", text))
            for block in re.findall(r"(?s:```sh\n(.*?) *```)|\n\n((?: {4}\w.*\n)+)(?=\n)", text):
                lines = (line.partition("  #")[0].strip() for line in "".join(block).splitlines())
                found |= {line for line in lines if re.match(f"({PROGRAMS}) ", line)}
    return found - RUN_ELSEWHERE


def not_among(commands):
    """The prose names a command by its first words, as in `evalcourse grade`."""
    return sorted(
        wanted
        for wanted in commands_in_the_manual()
        if not any(f"{command} ".startswith(f"{wanted} ") for command in commands)
    )


class Terminal:
    """It keeps its folder and its variables from one command to the next."""

    def __init__(self, home, typed):
        self.folder, self.typed = home, typed
        self.variables = user_environment(home) | {"JUPYTER_TOKEN": TOKEN}
        self.variables["CONDA_ENVS_PATH"] = str(home / "conda")
        others = [each for each in os.get_exec_path() if Path(each) != Path(sys.executable).parent]
        self.variables["PATH"] = os.pathsep.join(others)
        self.at_first = self.variables
        self.state = home / "terminal.json"
        settings = {"ServerApp": {"allow_root": True, "open_browser": False}}
        hand_in(home, {".jupyter/jupyter_server_config.json": json.dumps(settings).encode()})

    def start(self, command, then="", **values):
        """`values` fills in the manual's words in capitals, and `ending` replaces its last dot."""
        self.typed.add(command)
        command = re.sub(r"[A-Z][A-Z-]+", lambda word: str(values.get(word[0], word[0])), command)
        command = re.sub(r"\.$", lambda dot: str(values.get("ending", ".")), command)
        print("$", command, flush=True)
        conda = 'eval "$(conda shell.bash hook)"; ' if command.startswith("conda") else ""
        return subprocess.Popen(
            ["bash", "-c", conda + command + then],
            cwd=self.folder,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )

    def __call__(self, command, says="", **values):
        save = "import json, os; print(json.dumps([os.getcwd(), dict(os.environ)]))"
        then = f" && {sys.executable} -c '{save}' > {self.state}"
        with self.start(command, then, **values) as process:
            said = process.communicate()[0]
        if process.returncode or "Traceback" in said or says not in said:
            sys.exit(f"{said}\nThat failed, or did not say {says!r}.")
        folder, self.variables = json.loads(self.state.read_text())
        self.folder = Path(folder)
        return said

    def serve(self, command, notebook, **values):
        """Fetch a notebook from the server that the command starts, and then stop it."""
        with self.start(command, **values) as process:
            try:
                said = ""
                while not (address := re.search(r"http://(localhost|127.0.0.1):\d+", said)):
                    said += process.stdout.readline() or sys.exit(f"{said}\nThat stopped.")
                url = f"{address[0]}/api/contents/{notebook}?token={TOKEN}"
                assert fetched(url)["type"] == "notebook"
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGTERM)
                process.communicate()


def fetched(url):
    """Jupyter prints its address just before it listens there."""
    for _ in range(60):
        with contextlib.suppress(URLError), build_opener(ProxyHandler({})).open(url) as response:
            return json.load(response)
        time.sleep(1)
    sys.exit(f"Nothing came from {url}")


def readme(run):
    run.serve("make lab", "index.ipynb")
    run("source .venv/bin/activate")
    run("evalcourse demo ../demo-course", "report.html")
    if which("conda"):
        run.variables = run.at_first
        run("conda env create -f environment.yml")
        run("conda activate evalcourse")
        run.serve("evalcourse lab", "index.ipynb")


def instructor(run, source):
    run("python3 -m venv .venv && source .venv/bin/activate && pip install .", ending=source)
    run("evalcourse demo DIR", "report.html", DIR="../practice")
    run("evalcourse init ../my-course && cd ../my-course")
    run("rm lectures/0[4-9]* lectures/1*")
    run("evalcourse new b1_baselines")
    run.serve("jupyter lab", "source/b1_baselines/b1_baselines.ipynb")
    run("evalcourse release a1_knn b1_baselines", "Hand out")
    run("evalcourse new NAME", NAME="b2")
    run("pip install --upgrade NEW-CLONE-OR-WHEEL-OR-URL", **{"NEW-CLONE-OR-WHEEL-OR-URL": source})
    run("evalcourse update")
    run("evalcourse release a1_knn")
    run('nbgrader db assignment add a1_knn --duedate "2027-02-01 17:00:00 UTC"')
    run("evalcourse release --gradescope a1_knn", "a1_knn.zip")
    run("cd .. && cp -r my-course last-term && cp -r my-course course-2027 && cd my-course")
    run("evalcourse init ../course-2028 --from ../course-2027")


def student(run, edition):
    copy(edition, run.folder)
    run("python3 -m venv ~/evalcourse-env")
    run("source ~/evalcourse-env/bin/activate")
    run("python3 -m pip install student-edition.zip")
    run.serve("evalcourse lab", "assignments/a1_knn/a1_knn.ipynb")
    run.serve("evalcourse lab DIR", "index.ipynb", DIR="elsewhere")
    run.serve("python3 -m evalcourse lab", "index.ipynb")
    run("evalcourse lab --copy-only")
    if which("conda"):
        run.variables = run.at_first
        run("python3 -m zipfile -e student-edition.zip . && cd student-edition")
        run("conda env create -f environment.yml")
        run("conda activate evalcourse")
        run("cd .. && python3 -m pip install student-edition.zip")
        run.serve("evalcourse lab", "assignments/a1_knn/a1_knn.ipynb")


def week_of_grading(run):
    course, who = run.folder, {"STUDENT": "canvas-10002", "WHY": "Regrade"}
    sample = build_sample("canvas", generated(6), course)
    sample.download.rename(course / "submissions.zip")
    sample.gradebook.rename(course / "gradebook.csv")
    run("evalcourse grade a1_knn submissions.zip", "report.html")
    run("evalcourse grade a1_knn --roster gradebook.csv --jobs 1 --force --time-limit 5")
    run('evalcourse adjust a1_knn canvas-10002 --extension 2d --reason "Doctor\'s note"')
    run("evalcourse undo a1_knn", "submissions.zip")
    run('evalcourse undo a1_knn NUMBER --reason "The other section\'s zip"', "Undone", NUMBER=2)
    run("evalcourse grade a1_knn submissions.zip")
    times = "".join(f"{each.number},2027-01-15 23:59\n" for each in sample.students)
    hand_in(course, {"times.csv": f"id,time\n{times}".encode(), A1: notebook(accuracy="")})
    run("evalcourse grade a1_knn --times times.csv")
    run("evalcourse grade a1_knn --timezone America/New_York")
    run("evalcourse grade a1_knn a1_knn.ipynb --student canvas-10002")
    run("evalcourse attempts a1_knn canvas-10002", "a1_knn.ipynb")
    run("evalcourse attempts a1_knn STUDENT --choose 1", **who)
    run("evalcourse attempts a1_knn STUDENT --remove 2", **who)
    run("evalcourse adjust a1_knn STUDENT --points accuracy=1.5 --reason WHY", "1.5", **who)

    endless = notebook(accuracy="def accuracy(y_true, y_pred):\n    while True:\n        pass")
    hand_in(course, {"endless": endless})
    run("evalcourse grade a1_knn endless.ipynb --student canvas-10003")
    listed = run("evalcourse attempts a1_knn canvas-10003")
    finding = {"STUDENT": "canvas-10003", "FINDING": re.search(r"\b[0-9a-f]{6}\b", listed)[0]}
    run("evalcourse settle a1_knn STUDENT FINDING", "Settled", **finding)

    run("evalcourse mark a1_knn --names")
    run("evalcourse mark a1_knn --markers 3")
    hand_back(course / f"results/{A1}/marking/{A1}-sheet-1.html", course / f"{A1}-marks-1.json")
    run("evalcourse mark a1_knn a1_knn-marks-*.json", "still to mark: 0")
    run("evalcourse export a1_knn gradebook.csv --output filled.csv", "Wrote 6 scores")
    found = sample.scores((course / "filled.csv").read_bytes())
    assert found == sample.expected([13, 12.5, 11, 13, 13, 13], 15), found
    hand_in(course, {"groups.csv": b"group,username\nRed,u_0005x\nRed,u_0006x\n"})
    options = '--groups groups.csv --column "Quiz 1" --provisional'
    run(f"evalcourse export a1_knn gradebook.csv --output filled.csv {options}", "Wrote 7 scores")
    run("cd ../last-term && evalcourse grade a1_knn ../my-course/submissions.zip && cd -")
    run("evalcourse similar a1_knn --against ../last-term", "similar.html")


def exam(run):
    gradebook = run.folder / "gradebook.csv"
    gradebook.write_bytes(gradebook.read_bytes().replace(b"Quiz 1", b"midterm"))
    run("evalcourse exam --list", "rand_index")
    run("evalcourse exam midterm --problems confusion,auc,rand_index --roster gradebook.csv")
    run("head -n 8 exams/midterm/key.csv > exams/midterm/answers.csv")
    run("evalcourse grade midterm exams/midterm/answers.csv")
    run("evalcourse export midterm gradebook.csv --output filled.csv", "Wrote 7 scores")
    run("evalcourse exam quiz1 --problems knn,auc --papers 100", "canvas.zip")
    run("evalcourse exam quiz2 --problems knn --papers 40 --letter")
    run("evalcourse release --solutions a1_knn --yes --no-pages")


def other_systems(run):
    for system in [*SYSTEMS[1:], "gradescope"]:
        run(f"cp -r ../course-2027 ../{system} && cd ../{system}")
        lms = "canvas" if system == "gradescope" else system
        sample = build_sample(lms, generated(4), run.folder, numbers_match=True)
        sample.download.rename(run.folder / "submissions.zip")
        sample.gradebook.rename(run.folder / "gradebook.csv")
        if system == "gradescope":
            people = [(each.name, f"00{each.index}7", each.email) for each in sample.students]
            metadata = "".join(entry(number, each) for number, each in enumerate(people))
            exported(run.folder, metadata, dict(enumerate(generated(4))))
        run("evalcourse grade a1_knn submissions.zip")
        run("evalcourse export a1_knn gradebook.csv --output filled.csv --provisional")
        found = sample.scores((run.folder / "filled.csv").read_bytes())
        assert found == sample.expected([12] * 4, 15), found


def exchange(run):
    run("cd ../course-2027")
    run("evalcourse release a1_knn")
    run("nbgrader release_assignment a1_knn")
    hand_in(run.folder / A1, {A1: notebook()})
    run("nbgrader submit a1_knn")
    run("nbgrader collect a1_knn")
    run("evalcourse grade a1_knn")
    run("nbgrader release_feedback a1_knn")
    run("nbgrader autograde a1_knn --force")
    run("nbgrader generate_feedback a1_knn --force")
    run("nbgrader validate source/a1_knn/a1_knn.ipynb", "Success")
    run("evalcourse grade a1_knn")
    with (run.folder / f"results/{A1}/grades.csv").open(encoding="utf-8-sig") as file:
        assert [row["score"] for row in csv.DictReader(file)] == ["12"]


def generated(count):
    return [as_bytes(notebook())] * count


def main(folder):
    typed = set()

    def terminal(name):
        return Terminal(folder / name, typed)

    run = terminal("clone")
    run(f"git clone {ROOT} evalcourse && cd evalcourse")
    run(f"{sys.executable} -m build --wheel --outdir {folder}")
    sources = {"wheel": next(folder.glob("*.whl")), "url": f"git+{run.folder.as_uri()}"}
    readme(run)
    for name, source in sources.items():
        run = terminal(name)
        run("mkdir start && cd start")
        instructor(run, source)
        student(terminal(f"student-of-{name}"), run.folder / "student-edition.zip")
        for part in (week_of_grading, exam, other_systems, exchange):
            part(run)
    print("All passed. Not run:", ", ".join(not_among(typed)) or "none")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
