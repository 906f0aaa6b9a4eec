// Takes the place of mdBook's highlighter, which would be 137 kB of every page, with the two calls that mdBook makes.
'use strict';

window.hljs = (() => {
    const string = /"(?:[^"\\\n]|\\.)*"/;
    const number = /\b\d[\w.]*/;
    const braced = { comment: /\/\/.*|\/\*[^]*?\*\//, string, number, keyword: /\b(?:use|let|mut|fn|const|if|return|for|in)\b/ };
    const lined = { comment: /(?<!\S)#.*/, string };
    const languages = { rust: braced, c: braced, python: lined, sh: lined, toml: lined, yaml: lined };

    function highlightBlock(block) {
        const tokens = languages[/language-(\w+)/.exec(block.className)?.[1]];
        if (!tokens) return;
        const kinds = Object.keys(tokens);
        const pattern = new RegExp(Object.values(tokens).map(token => `(${token.source})`).join('|'));
        // Only bare text, so that the lines which mdBook hides stay in their own elements.
        for (const node of [...block.childNodes].filter(node => node instanceof Text)) {
            node.replaceWith(...node.data.split(pattern).flatMap((textContent, index) => {
                const kind = kinds[index % (kinds.length + 1) - 1];
                if (!textContent || !kind) return textContent ?? [];
                return Object.assign(document.createElement('span'), { className: `hljs-${kind}`, textContent });
            }));
        }
    }

    return { configure() {}, highlightBlock };
})();
