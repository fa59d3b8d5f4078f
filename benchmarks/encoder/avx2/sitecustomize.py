"""Make every Python process that has this folder on its path see a processor with nothing after AVX2.

ONNX Runtime has no switch for that. So Linux is told to trap the instruction `cpuid`, by which all libraries
learn what they may use, and a handler gives its answer without AVX-512, VNNI and AMX.
"""

import atexit
import ctypes
import mmap
import signal

LIBC = ctypes.CDLL(None)
ARCH_PRCTL = 158
ARCH_SET_CPUID = 0x1012
SA_SIGINFO = 4
CPUID = b"\x0f\xa2"
# A function of (leaf, subleaf, answer) that runs `cpuid`, and stores EAX, EBX, ECX and EDX in the answer.
ASK = bytes.fromhex("53 4989d0 89f8 89f1 0fa2 418900 41895804 41894808 4189500c 5b c3")
# Where a signal's context has RAX, RBX, RCX and RDX, and the address of the instruction.
REGISTERS = (18, 16, 19, 17)
INSTRUCTION = 21
# The bits to clear in each register, for each leaf and subleaf.
HIDDEN = {(7, 0): (0, 0xDC230000, 0x5942, 0x03C0010C), (7, 1): (0xFFFFFFFF, 0, 0, 0xFFFFFFFF)}


class Action(ctypes.Structure):
    """This is the C library's `struct sigaction`."""

    _fields_ = (
        ("handler", ctypes.c_void_p),
        ("mask", ctypes.c_char * 128),
        ("flags", ctypes.c_int),
        ("restorer", ctypes.c_void_p),
    )


def allow_cpuid(allowed):
    """Let `cpuid` run or trap, in this thread and those that it starts."""
    if LIBC.syscall(ARCH_PRCTL, ARCH_SET_CPUID, int(allowed)):
        raise SystemExit("this processor cannot be held to AVX2: it lacks the flag cpuid_fault")


@ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(ctypes.c_uint64))
def answer_cpuid(_signal, _details, context):
    """Answer in the processor's place, and go on after the instruction."""
    if ctypes.string_at(context[INSTRUCTION], len(CPUID)) != CPUID:
        LIBC.signal(signal.SIGSEGV, 0)
        return
    question = (context[REGISTERS[0]] & 0xFFFFFFFF, context[REGISTERS[2]] & 0xFFFFFFFF)
    answer = (ctypes.c_uint32 * 4)()
    allow_cpuid(True)
    ask(*question, answer)
    allow_cpuid(False)
    for register, value, hidden in zip(REGISTERS, answer, HIDDEN.get(question, (0, 0, 0, 0)), strict=True):
        context[register] = value & ~hidden
    context[INSTRUCTION] += len(CPUID)


code = mmap.mmap(-1, len(ASK), prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
code.write(ASK)
signature = ctypes.CFUNCTYPE(None, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p)
ask = signature(ctypes.addressof(ctypes.c_char.from_buffer(code)))
action = Action(handler=ctypes.cast(answer_cpuid, ctypes.c_void_p), flags=SA_SIGINFO)
LIBC.sigaction(signal.SIGSEGV, ctypes.byref(action), None)
allow_cpuid(False)
atexit.register(allow_cpuid, True)
