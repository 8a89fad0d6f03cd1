package command

var heapCommands = []Command{}
