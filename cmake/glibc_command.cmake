# Shortens the start of a static command that is linked with glibc.

# cli/glibc.c says why.
target_link_options(umber PRIVATE LINKER:--wrap=_dl_get_origin)

# Linux maps a program 64 KiB at a time, and the little of glibc that a compile runs is strewn over
# half a megabyte. These are its members of libc.a, to be laid side by side. A name that is wrong or
# missing costs only time; `perf record -e page-faults -c 1` shows what is left.
set(members
    # Starting and ending
    libc-start libc-tls libc_early_init init-first init-misc ctype-info elision-conf
    pthread_mutex_conf dl-addr-obj dl-debug* dl-early_allocate dl-find_object dl-load dl-lookup
    dl-object dl-reloc dl-setup_hash dl-support dl-sysdep dl-tls* dl-tunables getenv environ
    cxa_atexit exit
    # System calls
    _exit brk close_nocancel errno-loc fchmod fchown fcntl64 fcntl_nocancel fstatat64 getpid
    getrandom getrlimit64 libc_sigaction lstat64 madvise mmap64 mprotect munmap open64 read rename
    close pthread_sigmask sbrk sigaction sigfillset sigprocmask stat64 sysv_signal write
    # Formatting
    _itoa fileops genops itoa-digits libc-cleanup reg-modifier reg-printf snprintf stdfiles strops
    vfprintf-internal vsnprintf
    # Each string function chooses its code at the start, even if it is never called.
    mem??? mem???? rawmemchr stpcpy str??? str???? strcasecmp strcasecmp_l strchrnul strcspn-sse4
    strncase strncase_l strstr-sse2-unaligned varshift wcslen wcsnlen wmemchr wmemset
    # The rest
    bsd-_setjmp lowlevellock malloc msort pthread_mutex_lock pthread_mutex_unlock setjmp sigjmp vars)

foreach(section text rodata bss)
  list(TRANSFORM members REPLACE ".+" "*libc.a:\\0.o(.${section}*)" OUTPUT_VARIABLE ${section})
  list(JOIN ${section} "\n" ${section})
endforeach()
set(script ${CMAKE_CURRENT_BINARY_DIR}/glibc.ld)
file(CONFIGURE OUTPUT ${script} CONTENT [[
SECTIONS { .text.glibc : { ${text} *libc.a:*(.text.avx .text.evex) *libgcc_eh.a:*-fde-*(.text) } }
INSERT BEFORE .text;
SECTIONS { .rodata.glibc : { ${rodata} } } INSERT AFTER .rodata;
SECTIONS { .bss.glibc : { ${bss} *crtbeginT.o(.bss) *libgcc_eh.a:*(.bss) } } INSERT BEFORE .bss;
]])
check_linker_flag(C "-static;-no-pie;-Wl,-T,${script}" UMBER_CAN_ORDER_GLIBC)
if(UMBER_CAN_ORDER_GLIBC)
  target_link_options(umber PRIVATE "LINKER:-T,${script}")
  set_property(TARGET umber APPEND PROPERTY LINK_DEPENDS ${script})
endif()
