format: 1
variants:
  v: {flags: -O2, expect: exact, pragma: on, unroll: yes}
families:
  f: {like: gcc, macro: F, languages: [c], variants: {v: {unsupported: no}, lto: -O1}}
targets:
  t:
    cc: bin/cc -m32
    families: {gcc: {link: cc}}
    packages: {cc: gcc}
    board: {flash: 1M, ram: 0x4000, startup: a.c}
    device: {serial: tty, baud: 9600, flash: "bin/f '{exe}' && x"}
  u: {like: t, device: {ssh: h, client: c, jobs: 2}}
