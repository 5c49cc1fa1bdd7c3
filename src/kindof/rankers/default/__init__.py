"""The shipped ranker. Its answers for known words are computed ahead."""
