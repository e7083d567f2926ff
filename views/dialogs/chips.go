package dialogs

import (
	"wick/views/kit"
	"wick/views/shell"
)

// PickChip lists what the active chart and the account can hand to the chat. It is the keyboard's right-click.
func PickChip(sh *shell.Shell, addToChat func(slot int, variable, arg string)) {
	workspace := sh.Workspace.Snapshot()
	adding := func(variable, arg string) func() { return func() { addToChat(workspace.Active, variable, arg) } }
	var options []kit.Option
	for _, object := range objectsOf(sh, workspace, adding) {
		options = append(options, kit.Option{Icon: object.icon, Title: object.name, Detail: "by " + object.author, Choose: object.chat})
	}
	for _, definition := range sh.Assistant.Variables.All() {
		if definition.Context {
			options = append(options, kit.Option{Icon: definition.Icon, Title: "#" + definition.Name, Detail: definition.Description, Choose: adding(definition.Name, "")})
		}
	}
	kit.ShowPicker(sh.Canvas(), "Add to chat", "The chart, a bar, an indicator, news…").Among(options)
}
