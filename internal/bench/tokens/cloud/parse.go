package cloud

import (
	"fmt"
	"strings"
)

// parser reads cloud.txt, which explains its own syntax.
type parser struct {
	Tool
	common  map[string][]Flag // by verb
	noun    string
	addFlag func(Flag)
}

func (p *parser) read(words []string) error {
	if len(words) < 2 {
		return fmt.Errorf("%q needs more words", words[0])
	}
	kind, name, rest := words[0], words[1], strings.Join(words[2:], " ")
	switch {
	case kind == "common":
		p.addFlag = func(f Flag) {
			for _, verb := range words[1:] {
				p.common[verb] = append(p.common[verb], f)
			}
		}
	case kind == "group":
		p.Groups, p.noun, p.addFlag = append(p.Groups, &Group{Name: name, Summary: rest}), "", nil
	case kind == "resource" && len(p.Groups) > 0:
		p.resource(name, rest)
	case kind == "action" && p.noun != "":
		c := p.command("action", name+"-"+p.noun, rest)
		p.addFlag = func(f Flag) { c.Flags = append(c.Flags, f) }
	case strings.HasPrefix(kind, "--") && p.addFlag != nil:
		p.addFlag(parseFlag(kind[2:], name, rest))
	default:
		return fmt.Errorf("%q is not expected here", kind)
	}
	return nil
}

func (p *parser) resource(noun, plural string) {
	p.noun = noun
	one := "a " + noun
	if strings.ContainsAny(noun[:1], "aeiou") {
		one = "an " + noun
	}
	p.command("list", "list-"+plural, "List the "+plural+" in a project").NameHelp = ""
	p.command("get", "get-"+noun, "Show the details of "+one)
	create := p.command("create", "create-"+noun, "Create "+one)
	update := p.command("update", "update-"+noun, "Change the settings of "+one)
	p.command("delete", "delete-"+noun, "Delete "+one+" permanently")
	p.addFlag = func(f Flag) {
		create.Flags = append(create.Flags, f)
		if f.Default = ""; !f.Required {
			update.Flags = append(update.Flags, f)
		}
	}
}

func (p *parser) command(verb, name, summary string) *Command {
	g := p.Groups[len(p.Groups)-1]
	c := &Command{Group: g.Name, Name: name, Summary: summary, Verb: verb, NameHelp: "Name of the " + p.noun + "."}
	g.Commands = append(g.Commands, c)
	return c
}

func parseFlag(name, spec, help string) Flag {
	f := Flag{Name: name, Help: help}
	spec, f.Required = strings.CutSuffix(spec, "!")
	f.Type, f.Default, _ = strings.Cut(spec, "=")
	if strings.Contains(f.Type, "|") {
		f.Type, f.Enum = "enum", strings.Split(f.Type, "|")
	}
	return f
}
