#include "build/plain_object.h"

#include <elf.h>
#include <string.h>

static bool holds(const struct text *object, uint64_t offset, uint64_t size)
{
    return offset <= object->length && size <= object->length - offset;
}

static bool read_header(const struct text *object, Elf64_Ehdr *header)
{
    if (!holds(object, 0, sizeof *header))
        return false;
    memcpy(header, object->bytes, sizeof *header);
    /* In the other byte order, neither the type nor the size would read right. */
    return memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
           header->e_ident[EI_CLASS] == ELFCLASS64 && header->e_type == ET_REL &&
           header->e_shentsize == sizeof(Elf64_Shdr) && header->e_shstrndx < header->e_shnum &&
           holds(object, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr));
}

/* "" where the table or the offset is out of bounds. The text's own NUL ends any string. */
static const char *string_at(const struct text *object, const Elf64_Shdr *table, uint32_t offset)
{
    bool inside = holds(object, table->sh_offset, table->sh_size) && offset < table->sh_size;
    return inside ? object->bytes + table->sh_offset + offset : "";
}

static bool needs_linker(const Elf64_Shdr *section, const char *name)
{
    return section->sh_type == SHT_GROUP || strstr(name, "init_array") ||
           strstr(name, "fini_array") || text_starts_with(name, ".ctors") ||
           text_starts_with(name, ".dtors") || text_starts_with(name, ".gnu.linkonce");
}

/* The new names go at the end of a copy of the string table, so that no other offset moves. */
static bool rename_symbols(struct text *object, const Elf64_Shdr *symbols, Elf64_Shdr *strings,
                           const char *symbol)
{
    if (!holds(object, symbols->sh_offset, symbols->sh_size) ||
        !holds(object, strings->sh_offset, strings->sh_size))
        return false;
    struct text names = {.arena = object->arena};
    text_append_bytes(&names, object->bytes + strings->sh_offset, strings->sh_size);

    bool has_kernel = false;
    for (size_t i = 0; i < symbols->sh_size / sizeof(Elf64_Sym); i++) {
        char *place = object->bytes + symbols->sh_offset + i * sizeof(Elf64_Sym);
        Elf64_Sym entry;
        memcpy(&entry, place, sizeof entry);
        if (ELF64_ST_BIND(entry.st_info) == STB_LOCAL || entry.st_shndx == SHN_UNDEF)
            continue;
        const char *name = string_at(object, strings, entry.st_name);
        if (strchr(name, '@'))
            return false; /* the name holds a version */

        entry.st_name = (uint32_t)names.length;
        memcpy(place, &entry, sizeof entry);
        if (text_equal(name, "fpk_kernel")) {
            has_kernel = true;
            text_append(&names, "%s_kernel", symbol);
        } else {
            text_append(&names, "%s.%s", symbol, name);
        }
        text_append_bytes(&names, "", 1);
    }

    strings->sh_offset = object->length;
    strings->sh_size = names.length;
    text_append_bytes(object, names.bytes, names.length);
    return has_kernel;
}

bool plain_object_rename(struct text *object, const char *symbol)
{
    Elf64_Ehdr header;
    if (!read_header(object, &header))
        return false;
    size_t size = header.e_shnum * sizeof(Elf64_Shdr);
    Elf64_Shdr *sections = arena_allocate(object->arena, size), *symbols = NULL;
    memcpy(sections, object->bytes + header.e_shoff, size);

    for (Elf64_Shdr *section = sections; section < sections + header.e_shnum; section++) {
        if (needs_linker(section,
                         string_at(object, &sections[header.e_shstrndx], section->sh_name)))
            return false;
        if (section->sh_type == SHT_SYMTAB)
            symbols = section;
    }
    if (!symbols || symbols->sh_link >= header.e_shnum ||
        !rename_symbols(object, symbols, &sections[symbols->sh_link], symbol))
        return false;
    memcpy(object->bytes + header.e_shoff, sections, size);
    return true;
}
