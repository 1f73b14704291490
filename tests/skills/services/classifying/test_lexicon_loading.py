from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from skills.services.classifying.lexicon import _lexicon


def test_a_new_workers_threads_build_one_lexicon_between_them():
    _lexicon.cache_clear()
    together = Barrier(8)

    def load(_):
        together.wait()
        return _lexicon(with_arabic=False, with_chinese=False)

    with ThreadPoolExecutor(8) as pool:
        first, *others = pool.map(load, range(8))
    assert all(each is first for each in others)
