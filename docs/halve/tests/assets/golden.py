__golden__ = {"kernel": {"halve": "halve"}}


def halve(x, **kwargs):
    return x / 2
