"""Speaks to berth's sockets as no real client would. usage: frames.py SOCKET 'KIND|FIELD|...'...

Prints the kind and fields of each answer until the other side hangs up.
"""
import socket
import struct
import sys


def sized(data):
    return struct.pack(">I", len(data)) + data


def unpack(data, ending):
    while data:
        (size,) = struct.unpack_from(">I", data)
        yield data[4 : 4 + size]
        data = data[4 + size + ending :]


with socket.socket(socket.AF_UNIX) as link:
    link.connect(sys.argv[1])
    answer = b""
    try:
        link.sendall(b"".join(sized(b"".join(sized(f.encode()) + b"\0" for f in a.split("|"))) for a in sys.argv[2:]))
        while more := link.recv(65536):
            answer += more
    except ConnectionError:
        pass
for frame in unpack(answer, 0):
    print("|".join(field.decode().strip() for field in unpack(frame, 1)))
