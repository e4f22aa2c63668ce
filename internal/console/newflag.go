package console

import (
	"fmt"
	"reflect"
	"strings"
)

// NewFlag returns a flag whose name is known only when the program runs. The plugin
// belongs in a command's embedded kong.Plugins, and value is set once the command
// line is read. Tags are more of kong's tags, if the flag needs any.
func NewFlag[T any](name, help, tags string) (plugin any, value *T) {
	// A dollar sign would begin one of kong's variables.
	tag := fmt.Sprintf("name:%q help:%q %s", name, strings.ReplaceAll(help, "$", "$$"), tags)
	field := reflect.StructField{Name: "Value", Type: reflect.TypeFor[T](), Tag: reflect.StructTag(strings.TrimSpace(tag))}
	holder := reflect.New(reflect.StructOf([]reflect.StructField{field}))
	return holder.Interface(), holder.Elem().Field(0).Addr().Interface().(*T)
}
