"""Give each example, each command and each lesson's figures a process and a folder."""

import multiprocessing
import os
import pickle
import runpy
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from traceback import TracebackException
from typing import Any

from diskcache import Cache

from sitebuild import figures
from sitebuild.runner import Job, Result

MODELS = os.environ.get("HISTORYLAB_MODELS") != "off"
# This stops an endless loop. A model gets no limit, since on a slow machine it is only slow.
TIMEOUT = float("inf") if MODELS else float(os.environ.get("SITE_TIMEOUT", "300"))
SIGN_OF_LIFE = 10  # Seconds between the lines that say that a batch is still running.
# With forks, the encoding and Matplotlib load only once.
PROCESSES: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def run_example(job: Job, folder: Path) -> Result:
    """Run the file as if Python had been started on it, without the build's own packages."""
    sys.modules |= dict.fromkeys(["sitebuild", "benchmarks"])  # type: ignore[arg-type]
    sys.argv, printed = [str(folder / job.target)], Path("../printed").resolve()
    if not Path(sys.argv[0]).is_file():
        return Result("failed", f"{job} is missing")
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as stop:
        if stop.code:
            return Result("failed", f"{job} exited with status {stop.code}")
    text = printed.read_text(encoding="utf-8", errors="replace")
    return Result("ok", text) if text.strip() else Result("failed", f"{job} printed nothing")


def run_command(job: Job, folder: Path) -> Result:
    if folder.is_dir():
        shutil.copytree(folder, ".", dirs_exist_ok=True)
    status, text = subprocess.getstatusoutput(job.target, encoding="utf-8")
    if not MODELS and "Models are switched off" in " ".join(text.split()):
        return Result("needs model")
    if status != int(job.option) or "Traceback (most recent" in text:
        return Result("failed", f"{job} exited with status {status}\n{text}")
    return Result("ok", f"{text.rstrip()}\n\n[exit status {status}]" if status else text)


def blame(error: BaseException, job: Job, folder: Path) -> str:
    """A short traceback, headed by the lesson's file that is at fault and not by its importers."""
    trace = TracebackException.from_exception(error)
    own = [frame for frame in trace.stack if Path(frame.filename).parent == folder]
    shown = [frame for frame in own if not str(frame.line).startswith(("from ", "import "))]
    if isinstance(error, SyntaxError):
        file, trace.stack[:] = error.filename, []
    else:
        shown = shown or own[-1:]
        file = shown[0].filename if shown else None
        trace.stack[:] = shown + [frame for frame in trace.stack[-1:] if own and frame not in own]
    culprit = Path(os.path.relpath(file, folder.parents[2])).as_posix() if file else job
    return f"{culprit} raised an error\n{''.join(trace.format(chain=False))}"


def work(batch: list[Job], scratch: Path) -> None:
    """The process of one batch. What it prints and its results are left in `scratch`."""
    with (scratch / "printed").open("wb") as out, (scratch / "errors").open("wb") as err:
        os.dup2(out.fileno(), 1)
        os.dup2(err.fileno(), 2)
    os.chdir(tempfile.mkdtemp(dir=scratch))
    sys.path[0] = str(folder := Path(sys.argv[1], batch[0].folder))
    results, refusals = [], list[object]()
    if not MODELS:  # Note each refusal of a model, even if the program handles the error.
        with suppress(Exception):  # If the library is broken, the job will say so.
            refusal = import_module("historylab.errors").ModelUnavailable
            refusal.__init__ = lambda error, *args: refusals.append(error)
    for job in batch:
        refusals.clear()
        run = {"example": run_example, "command": run_command}.get(job.kind)
        try:
            result = run(job, folder) if run else Result("ok", figures.draw(job))
        except BaseException as error:
            result = Result("failed", blame(error, job, folder))
        results.append(("needs model", "") if refusals else tuple(result))
    (scratch / "results").write_bytes(pickle.dumps(results))


def tell(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


def name(batch: list[Job]) -> str:
    return f"the figures of {batch[0].folder}" if batch[0].is_figure else str(batch[0])


def stored_replies() -> int:
    """The size of the reply cache, which grows as a model works."""
    folder = os.environ.get("HISTORYLAB_REPLY_CACHE")
    if not (MODELS and folder):
        return 0
    count = 0
    for database in Path(folder).expanduser().glob("*/cache.db"):
        with Cache(database.parent) as replies:
            count += len(replies)
    return count


def wait_for(process: multiprocessing.Process, batch: list[Job]) -> None:
    """Wait until it ends or its time is up, and show meanwhile how far it has come."""
    start, before = time.monotonic(), stored_replies()
    while True:
        process.join(min(SIGN_OF_LIFE, TIMEOUT))
        seconds = time.monotonic() - start
        if not process.is_alive() or seconds >= TIMEOUT:
            return
        replies = stored_replies() - before
        so_far = f", new model replies: {replies}" if replies else ""
        tell(f"  Still running {name(batch)}: {seconds:.0f} s{so_far}")


def supervise(batch: list[Job]) -> list[Result]:
    """Each job's result, whatever becomes of their process."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (process := PROCESSES.Process(target=work, args=(batch, Path(scratch)))).start()
        wait_for(process, batch)
        fault = "crashed"
        if process.is_alive():
            fault = f"did not finish within {TIMEOUT:g} s. Set SITE_TIMEOUT to allow more"
        process.kill()
        with suppress(FileNotFoundError):
            return [Result(*pair) for pair in pickle.loads(Path(scratch, "results").read_bytes())]
    return [Result("failed", f"{batch[0]} {fault}")] * len(batch)


def run_all(batches: list[list[Job]]) -> None:
    """Hand over each batch's results as it ends, so that a build that is stopped keeps them."""
    if len(batches) > 1:
        tell(
            f"Running {len(batches)} blocks {'with' if MODELS else 'without'} models. "
            "Finished blocks and model replies are kept, so a second run resumes."
        )
    at_once = 1 if MODELS else min(len(batches), os.cpu_count() or 1)  # A model takes every core.
    with ProcessPoolExecutor(at_once, PROCESSES) as pool:
        running = {pool.submit(supervise, batch): batch for batch in batches}
        for done, future in enumerate(as_completed(running), 1):
            batch = running[future]
            tell(f"[{done}/{len(batches)}] Ran {name(batch)}")
            pickle.dump(dict(zip(batch, future.result(), strict=True)), sys.stdout.buffer)
            sys.stdout.flush()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends every process, with no traceback.
    jobs = sorted(pickle.load(sys.stdin.buffer), key=lambda job: not job.is_figure)  # Slow first.
    batches: dict[Job | str, list[Job]] = {}
    for job in jobs:  # A lesson's figures share one process, and so their imports and their work.
        batches.setdefault(job.folder if job.is_figure else job, []).append(job)
    with suppress(Exception), redirect_stdout(sys.stderr):
        if MODELS:
            import_module("historylab.models.base").ask_for_reply_cache()
        import_module("historylab.tokens.encodings").load()
    if any(job.kind == "chart" for job in jobs):
        import_module("matplotlib.figure")
    run_all(list(batches.values()))
