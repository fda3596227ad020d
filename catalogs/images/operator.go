package images

import (
	"debug/elf"
	"encoding/binary"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/olmspec/olmspec/internal/image"
)

// operatorTag changes whenever the program below does.
const operatorTag = "v1"

// Operator returns an image for Linux on amd64 and arm64 whose program waits for SIGTERM or SIGINT, and then
// exits with 0. It is written out here so that nothing has to be compiled or downloaded.
func (b Builder) Operator() Image {
	return Image{Reference: b.Repository + "/olmspec-operator:" + operatorTag, build: buildOperator}
}

func buildOperator() (remote.Taggable, error) {
	var index v1.ImageIndex = empty.Index
	for _, architecture := range []string{"amd64", "arm64"} {
		base, err := image.Scratch(architecture)
		if err != nil {
			return nil, err
		}
		program, err := waitingProgram(architecture)
		if err != nil {
			return nil, err
		}
		built, err := layOn(base, fileSet{"bin/operator": program}, nil, func(config *v1.Config) {
			config.Entrypoint, config.User = []string{"/bin/operator"}, "65532:65532"
		})
		if err != nil {
			return nil, err
		}
		platform := &v1.Platform{OS: "linux", Architecture: architecture}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: built, Descriptor: v1.Descriptor{Platform: platform}})
	}
	return index, nil
}

// Both programs block the two signals first: a container's first process gets no signal that it leaves to default.
const amd64Code = "" +
	"\x68\x02\x40\x00\x00" + // push SIGINT|SIGTERM
	"\xb8\x0e\x00\x00\x00" + // mov eax, rt_sigprocmask
	"\x31\xff" + //             xor edi, edi (SIG_BLOCK)
	"\x48\x89\xe6" + //         mov rsi, rsp
	"\x31\xd2" + //             xor edx, edx
	"\x41\xba\x08\x00\x00\x00" + // mov r10d, 8
	"\x0f\x05" + //             syscall
	"\xb8\x80\x00\x00\x00" + // wait: mov eax, rt_sigtimedwait
	"\x48\x89\xe7" + //         mov rdi, rsp
	"\x31\xf6" + //             xor esi, esi
	"\x0f\x05" + //             syscall
	"\x85\xc0" + //             test eax, eax
	"\x78\xf0" + //             js wait
	"\xb8\xe7\x00\x00\x00" + // mov eax, exit_group
	"\x31\xff" + //             xor edi, edi
	"\x0f\x05" //               syscall

var arm64Code = []uint32{
	0xd2880040, // mov x0, SIGINT|SIGTERM
	0xf90003e0, // str x0, [sp]
	0xd2800000, // mov x0, SIG_BLOCK
	0x910003e1, // mov x1, sp
	0xd2800002, // mov x2, 0
	0xd2800103, // mov x3, 8
	0xd28010e8, // mov x8, rt_sigprocmask
	0xd4000001, // svc 0
	0x910003e0, // wait: mov x0, sp
	0xd2800001, // mov x1, 0
	0xd2801128, // mov x8, rt_sigtimedwait
	0xd4000001, // svc 0
	0xb7ffff80, // tbnz x0, 63, wait
	0xd2800000, // mov x0, 0
	0xd2800bc8, // mov x8, exit_group
	0xd4000001, // svc 0
}

// waitingProgram returns a static ELF file of one segment.
func waitingProgram(architecture string) ([]byte, error) {
	const address, headerSize, segmentSize = 0x400000, 64, 56
	machine, code := elf.EM_X86_64, []byte(amd64Code)
	if architecture == "arm64" {
		machine, code = elf.EM_AARCH64, nil
		for _, instruction := range arm64Code {
			code = binary.LittleEndian.AppendUint32(code, instruction)
		}
	}
	size := uint64(headerSize + segmentSize + len(code))
	headers, err := binary.Append(nil, binary.LittleEndian, struct {
		elf.Header64
		elf.Prog64
	}{
		elf.Header64{
			Ident: [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
			Type:  uint16(elf.ET_EXEC), Machine: uint16(machine), Version: uint32(elf.EV_CURRENT),
			Entry: address + headerSize + segmentSize, Phoff: headerSize, Ehsize: headerSize, Phentsize: segmentSize, Phnum: 1,
		},
		elf.Prog64{
			Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_X),
			Vaddr: address, Paddr: address, Filesz: size, Memsz: size, Align: 0x10000,
		},
	})
	return append(headers, code...), err
}
