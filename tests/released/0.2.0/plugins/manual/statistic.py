from icc_report import Statistic, hookimpl


def zeros(item):
    return (item.marks == 0).mean()


@hookimpl
def icc_statistics():
    return [Statistic("zeros", zeros, title="Share with no marks", public=True)]
