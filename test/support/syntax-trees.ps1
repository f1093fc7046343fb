# For each script of a JSON list, what PowerShell's own parser finds in it. Nothing is run. In C#, it takes a tenth of the time.
param($Path)

Add-Type @'
using System.Linq;
using System.Management.Automation.Language;
using System.Text.Json;

public static class Trees {
    static string Place(Ast node) => node.Extent.StartOffset + "-" + node.Extent.EndOffset;

    public static void Print(string path) {
        foreach (var script in JsonSerializer.Deserialize<string[]>(System.IO.File.ReadAllText(path))) {
            var nodes = Parser.ParseInput(script, out _, out var errors).FindAll(_ => true, true).ToArray();
            System.Console.WriteLine(JsonSerializer.Serialize(new {
                errors = errors.Select(error => error.ErrorId),
                commands = nodes.OfType<CommandAst>().Select(node => new { start = node.Extent.StartOffset, words = node.CommandElements.Select(Place) }),
                calls = nodes.OfType<InvokeMemberExpressionAst>().Where(node => node is not BaseCtorInvokeMemberExpressionAst).Select(node => node.Extent.EndOffset),
                files = nodes.OfType<FileRedirectionAst>().Select(node => Place(node.Location)),
                assignments = nodes.OfType<AssignmentStatementAst>().Select(node => Place(node.Left)),
            }));
        }
    }
}
'@
[Trees]::Print($Path)
