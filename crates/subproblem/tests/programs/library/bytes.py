r"""`bytes`, as a script meets them in `sys.stdin.buffer`.

>>> "ab".encode("utf-8"), "ab".encode(encoding="ascii"), b"ab".decode(encoding="UTF8", errors="strict")
(b'ab', b'ab', 'ab')
>>> line = b"12 #.#\n"
>>> line.split(), line.rstrip(), line[3], line[3:5], list(b"ab"), len(line), line.count(b"#"), line.find(35)
([b'12', b'#.#'], b'12 #.#', 35, b'#.', [97, 98], 7, 2, 3)
>>> int(b" 12\n"), float(b"1.5"), line.decode(), str(b"a"), str(b"a", "ascii"), "a".encode() + b"b", ord(b"#")
(12, 1.5, '12 #.#\n', "b'a'", 'a', b'ab', 35)
>>> b"a" == "a", b"a" < b"b", b"#." in line, 35 in line, {b"a": 1, "a": 2}
(False, True, True, True, {b'a': 1, 'a': 2})
>>> line.split(" ")
Traceback (most recent call last):
TypeError: a bytes-like object is required, not 'str'
"""
