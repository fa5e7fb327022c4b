//! A module's variables in global, constant and shared memory.

mod support;

use bitrev_emulator::{Launch, Memory, Module};
use support::{results_with, run_with};

const VARIABLES: &str = "
.func nothing() { ret; }
.const .align 4 .b8 bytes[8] = {1, 2, 3, 4, 255};
.visible .const .s16 rows[3][2] = {{1, -2}, {3}, {5, 6}};
.global .align 4 .u32 primes[] = {2, 3, 5, 7};
.global .v2 .u32 vector = {8, 9};
.weak .global .u64 scalar = -1;
.global .f32 one = 0f3F800000;
.global .u32 blank[1000];
.global .u64 pointers[4] = {generic(primes)+8, generic(bytes), bytes+4, nothing};
.global .align 8 .u8 packed[9] = {0xFF(generic(primes)+4), 0xFF00(generic(primes)+4), 0xFF0000(generic(primes)+4),
    0xFF000000(generic(primes)+4), 0xFF00000000(generic(primes)+4), 0xFF0000000000(generic(primes)+4),
    0xFF000000000000(generic(primes)+4), 0xFF00000000000000(generic(primes)+4), 1};
.global .f32 decimal = 1.5;
.extern .global .u32 elsewhere;";

#[test]
fn initial_values() {
    for (body, expected) in [
        ("ld.const.u32 %r1, [bytes];", 0x0403_0201),
        ("ld.const.u32 %r1, [bytes+4];", 255),
        ("ld.const.s16 %r1, [rows+2];", -2_i32 as u32),
        ("ld.const.u32 %r1, [rows+4];", 3),
        ("ld.const.u32 %r1, [rows+8];", 0x0006_0005),
        ("cvta.const.u64 %rd0, bytes; ld.u8 %r1, [%rd0+2];", 3),
        ("cvta.const.u64 %rd0, bytes; cvta.to.const.u64 %rd0, %rd0; ld.const.u8 %r1, [%rd0+1];", 2),
        ("ld.global.nc.u32 %r1, [primes+12];", 7),
        ("ldu.global.u32 %r1, [vector+4];", 9),
        ("cvta.global.u64 %rd0, scalar; ld.u32 %r1, [%rd0+4];", u32::MAX),
        ("ld.global.b32 %r1, [one];", 1_f32.to_bits()),
        ("ld.global.u32 %r1, [blank+3996];", 0),
        ("ld.global.u64 %rd0, [pointers]; ld.u32 %r1, [%rd0];", 5),
        ("ld.global.u64 %rd0, [pointers+8]; ld.u8 %r1, [%rd0];", 1),
        ("ld.global.u64 %rd0, [pointers+16]; ld.const.u8 %r1, [%rd0];", 255),
        (
            "ld.global.u64 %rd0, [pointers+24]; mov.u64 %rd1, nothing; set.eq.u32.u64 %r1, %rd0, %rd1;",
            u32::MAX,
        ),
        ("ld.global.u64 %rd0, [packed]; ld.u32 %r1, [%rd0];", 3),
        (".reg .b32 primes; mov.u32 primes, 11; mov.u32 %r1, primes;", 11),
    ] {
        assert_eq!(results_with(VARIABLES, 1, body), [expected], "{body}");
    }
    let lookup =
        "mov.u64 %rd0, bytes; cvt.u64.u32 %rd1, %t; add.u64 %rd0, %rd0, %rd1; ld.const.u8 %r1, [%rd0];";
    assert_eq!(results_with(VARIABLES, 6, lookup), [1, 2, 3, 4, 255, 0]);
}

#[test]
fn a_generic_address_knows_its_space() {
    let places = [
        ("global", "primes"),
        ("shared", "tile"),
        ("local", "own"),
        ("const", "bytes"),
        ("param", "buffers"),
    ];
    for (space, name) in places {
        for (asked, _) in places {
            let body = format!(
                ".local .b32 own; cvta.{space}.u64 %rd0, {name}; isspacep.{asked} %p0, %rd0; selp.u32 %r1, 1, 0, %p0;"
            );
            let expected = asked == space || (asked, space) == ("global", "param");
            assert_eq!(results_with(VARIABLES, 1, &body), [expected.into()], "{body}");
        }
    }
}

#[test]
fn variables_are_as_strict_as_other_memory() {
    for (body, message) in [
        ("ld.const.u8 %r1, [bytes+8];", "constant address 0x108 is out of bounds"),
        ("ld.const.u32 %r1, [bytes+2];", "misaligned"),
        ("ld.global.u32 %r1, [primes+16];", "out of bounds"),
        ("ld.const.u32 %r1, [%buffer];", "out of bounds"),
        ("mov.u64 %rd0, bytes; ld.u8 %r1, [%rd0];", "out of bounds"),
        ("cvta.const.u64 %rd0, bytes; st.u8 [%rd0], 1;", "a store to constant memory"),
        ("st.global.u32 [blank], 1;", "race with block"),
        ("ld.global.b32 %r1, [decimal];", "does not know `ld.global.b32 %r1,[decimal]`"),
        ("ld.global.u32 %r1, [elsewhere];", "does not know `ld.global.u32 %r1,[elsewhere]`"),
    ] {
        let fault = run_with(VARIABLES, 1, body).unwrap_err().to_string();
        assert!(fault.contains(message), "{body}: {fault}");
    }
}

#[test]
fn declarations_that_no_driver_accepts() {
    for (declaration, message) in [
        (".const .b8 table[65537];", "more than 65536 bytes of constant memory"),
        (".global .b8 table[x];", "bad `.global` variable"),
        (".global .b8 table; .const .b8 table;", "`table` is defined twice"),
    ] {
        let error = Module::parse(&format!(".version 7.0 .target sm_75 {declaration}")).unwrap_err();
        assert_eq!(error.message, message);
    }
}

#[test]
fn variables_last_until_their_module_is_unloaded() {
    let text = ".version 7.0 .target sm_75 .global .u8 unused; .global .u32 total = 5; .const .u32 step = 1;
        .entry count() { .reg .b32 %r; ld.const.u32 %r, [step]; red.global.add.u32 [total], %r; }";
    let ([module, twin], mut memory) =
        ([text; 2].map(|text| Module::parse(text).unwrap()), Memory::default());
    let count = |module: &Module, memory: &mut Memory| {
        Launch::new([1; 3], [2, 1, 1], Vec::new()).run(module.kernel("count").unwrap(), memory).unwrap();
        let mut total = [0; 4];
        let (address, _) = module.variable("total", memory).unwrap();
        memory.read(address, &mut total).map(|()| u32::from_le_bytes(total)).unwrap()
    };
    assert_eq!([&module, &module, &twin].map(|module| count(module, &mut memory)), [7, 9, 7]);
    let (step, size) = module.variable("step", &mut memory).unwrap();
    memory.write(step, &[10]).unwrap();
    assert_eq!((size, count(&module, &mut memory)), (4, 29));
    module.unload(&mut memory);
    assert!(memory.write(step, &[10]).is_err());
    assert_eq!(count(&twin, &mut memory), 9);
}

#[test]
fn a_shared_variable_is_the_same_in_every_function_and_call() {
    let items = ".shared .align 4 .b8 unused[49152]; .shared .u32 cells[2][2];
        .func step() { .shared .u32 own; .reg .b32 %r; .reg .pred %p;
            ld.shared.u32 %r, [cells+12]; setp.eq.u32 %p, %r, 1; @%p st.shared.u32 [own], 20;
            ld.shared.u32 %r, [own]; red.shared.add.u32 [cells+12], %r; }";
    let body = "st.shared.u32 [cells+12], 1; call step; call step; ld.shared.u32 %r1, [cells+12];";
    assert_eq!(results_with(items, 1, body), [41]);
}

#[test]
fn the_parameters_of_a_kernel() {
    let text = ".version 8.8 .target sm_75 .extern .shared .align 4 .b8 pool[];
        .entry k(.param .u64 .ptr .global .align 4 out, .param .u64 .ptr.align 1 plain, .param .b128 wide,
            .param .f32 float, .param .align 4 .b8 large[5000]) {
            .reg .b64 %rd; .reg .b32 %r<2>; ld.param::entry.b64 %rd, [out]; ld.param.b8 %r0, [large+4999];
            mov.u32 %r1, %dynamic_smem_size; st.global.v2.b32 [%rd], {%r0, %r1}; }";
    let (module, mut memory, mut bytes) = (Module::parse(text).unwrap(), Memory::default(), [0; 8]);
    let out = memory.allocate(8).unwrap();
    let parameters = vec![out.to_le_bytes().to_vec(), vec![0; 8], vec![0; 16], vec![0; 4], vec![7; 5000]];
    let launch = Launch { shared_bytes: 12, ..Launch::new([1; 3], [1; 3], parameters) };
    launch.run(module.kernel("k").unwrap(), &mut memory).unwrap();
    memory.read(out, &mut bytes).unwrap();
    assert_eq!(bytes, [7, 0, 0, 0, 12, 0, 0, 0]);
}
