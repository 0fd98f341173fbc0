from icc_report import Flag, Interpreter, Verdict, hookimpl


def usefulness(result):
    peak = result.curves.peak_information
    yield Verdict("useful" if peak >= 0.2 else "weak", f"Its information peaks at {peak:.2f}.", number=peak)
    if peak < 0.2:
        yield Flag("little-information", "review", "It adds little information.", "Replace it.")


@hookimpl
def icc_interpreters():
    return [Interpreter("usefulness", usefulness, flags={"little-information": "Information stays below 0.2."})]
