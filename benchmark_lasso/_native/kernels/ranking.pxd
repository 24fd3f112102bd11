"""Orders: partial selection, and random ones."""


cdef inline unsigned long long next_random(unsigned long long* seed) noexcept nogil:
    """32 bits, from Knuth's linear congruential generator."""
    seed[0] = seed[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return seed[0] >> 32


cdef inline void sift(double* score, int* item, int size, int at) noexcept nogil:
    cdef double moving_score = score[at]
    cdef int moving_item = item[at], child = 2 * at + 1
    while child < size:
        child += child + 1 < size and score[child + 1] < score[child]
        if score[child] >= moving_score:
            break
        score[at], item[at] = score[child], item[child]
        at, child = child, 2 * child + 1
    score[at], item[at] = moving_score, moving_item


cdef inline int keep_largest(double* score, int* item, int count, int wanted) noexcept nogil:
    """Move the `wanted` items of largest score to the front, best first; return how many."""
    cdef int i, size = min(count, wanted)
    if size <= 0:
        return 0
    for i in range(size // 2 - 1, -1, -1):
        sift(score, item, size, i)
    for i in range(size, count):
        if score[i] > score[0]:
            score[0], item[0] = score[i], item[i]
            sift(score, item, size, 0)
    for i in range(size - 1, 0, -1):
        score[0], score[i] = score[i], score[0]
        item[0], item[i] = item[i], item[0]
        sift(score, item, i, 0)
    return size
