"""What a lesson costs the kernel: Run All on one core, opening a large set, and memory."""

import time

import psutil

from tests.benchmarks.controls import HEAVY, LARGE, LESSONS
from tests.benchmarks.relay import relay

DESCENT = "kdd.explore.descent()"
FRAMES = """async ([handle, picture, count]) => {
    for (let k = 0; k < count; k++) {
        const shown = new Promise((done) => {
            const observer = new MutationObserver(() => (observer.disconnect(), done()));
            observer.observe(picture, { subtree: true, attributeFilter: ["d"] });
        });
        handle.value = 50 + (k % 100);
        handle.dispatchEvent(new Event("input"));
        await shown;
    }
}"""


def kernel_process(notebook):
    return psutil.Process(notebook.evaluate("__import__('os').getpid()"))


def megabytes(process):
    return process.memory_info().rss / 1e6


def time_run_all(lab, browser):
    """From the command to the last live picture, with server and kernel sharing one core."""
    server = psutil.Process(lab.process.pid)
    cores = server.cpu_affinity()
    server.cpu_affinity(cores[:1])
    for lesson in LESSONS:
        with lab.open(browser, lesson) as notebook:
            kernel, last = kernel_process(notebook), notebook.explorer_cells()[-1][0]
            notebook.page.wait_for_timeout(3000)
            started = time.perf_counter()
            notebook.run_all().live(last)
            seconds = time.perf_counter() - started
            yield f"Run All, {lesson}: {seconds:.1f} s; kernel memory {megabytes(kernel):.0f} MB"
    server.cpu_affinity(cores)


def time_opening(lab, browser):
    with lab.open(browser, lab.write(LARGE, "kdd.explore.line()", *HEAVY[:3])) as notebook:
        for index in range(3):
            notebook.run(index)
        notebook.explorer(2)
        for index, source in notebook.explorer_cells()[1:]:
            started = time.perf_counter()
            notebook.run(index)
            notebook.live(index)
            yield f"100,000 rows, {source}: live after {time.perf_counter() - started:.2f} s"


def watch_memory(lab, browser):
    with lab.open(browser, lab.write(DESCENT)) as notebook:
        index = 1
        explorer, kernel = notebook.run_all().explorer(index), kernel_process(notebook)
        parts = [part.element_handle() for part in (explorer.slider("η"), explorer.part("picture"))]
        sizes = [megabytes(kernel)]
        for _ in range(5):
            notebook.page.evaluate(FRAMES, [*parts, 2000])
            sizes.append(megabytes(kernel))
        yield "MB after each 2,000 frames: " + ", ".join(f"{size:.1f}" for size in sizes)
        sizes = []
        for _ in range(5):
            for _ in range(10):
                notebook.run(index)
                notebook.explorer(index)
            sizes.append(megabytes(kernel))
        yield "MB after each 10 re-runs: " + ", ".join(f"{size:.1f}" for size in sizes)


def time_play(lab, browser):
    with relay(lab.port, 80) as port, lab.open(browser, lab.write(DESCENT), port) as notebook:
        steps, seconds = notebook.run_all().explorer(1).play(200)
        in_order = steps == list(range(steps[0], steps[0] + len(steps)))
        rate = (len(steps) - 1) / seconds
        yield f"Play at 80 ms: {len(steps)} steps at {rate:.1f} a second; none skipped: {in_order}"
