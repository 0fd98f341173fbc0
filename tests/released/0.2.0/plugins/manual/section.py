from icc_report import Chart, Paragraph, Section, Strong, Table, hookimpl
from icc_report.toolkit import item_link


def peaks(analysis):
    rows = [[item_link(result.item.id), result.curves.peak_information] for result in analysis.items]
    yield Paragraph([Strong("Higher is better."), " Each item is taken at its own best θ."])
    yield Table(["Item", "Peak"], rows)
    yield Chart("Peaks", lambda axes: axes.hist([peak for _, peak in rows]), "How many items reach each height.")


@hookimpl
def icc_sections():
    return [Section("peaks", "Peak information", blocks=peaks)]
