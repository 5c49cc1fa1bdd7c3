from kindof import feature


@feature
def depth(pairs, resources):
    """Links from the candidate up to the root."""
    return resources.taxonomy.arrays.depth[pairs["candidate"]]
