// The site of the stored records, in Chromium. `.ci/site` builds that in SITE, installs what this needs, and runs it.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const { after, before, test } = require('node:test');
const { chromium } = require('playwright-core');

const REPOSITORY = path.join(__dirname, '../..');
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml' };
const PHONE = { viewport: { width: 390, height: 800 } };
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'ulpgen-'));
let browser, server, origin;

const run = (program, words, cwd) => execFileSync(program, words, { cwd, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
const ulpgen = (...words) => run(process.env.ULPGEN, words, REPOSITORY);

before(async () => {
    fs.symlinkSync(process.env.SITE, path.join(scratch, 'site'));
    server = http.createServer((request, response) => {
        const file = path.join(scratch, new URL(request.url, origin).pathname);
        fs.readFile(file, (error, body) => {
            response.writeHead(error ? 404 : 200, { 'content-type': TYPES[path.extname(file)] ?? 'text/plain' }).end(body);
        });
    });
    await new Promise(listening => server.listen(0, '127.0.0.1', listening));
    origin = `http://127.0.0.1:${server.address().port}`;
    browser = await chromium.launch({
        executablePath: run('which', [process.env.CHROMIUM ?? 'chromium']),
        args: ['--disable-gpu', '--disable-quic'],
    });
});

after(async () => {
    await browser?.close();
    server?.close();
    fs.rmSync(scratch, { recursive: true });
});

/** Every test fails on an error in the console, a dialog, or a request that fails or leaves the site. */
function inBrowser(name, options, body) {
    test(name, async () => {
        const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
        const [page, faults] = [await context.newPage(), []];
        await context.route(url => url.origin !== origin && url.protocol !== 'file:', route => {
            faults.push(`a request to ${route.request().url()}`);
            return route.abort();
        });
        page.on('console', message => message.type() === 'error' && faults.push(message.text()));
        page.on('pageerror', error => faults.push(error.message));
        page.on('dialog', dialog => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
        page.on('response', response => response.status() >= 400 && faults.push(`no ${response.url()}`));
        await body(page, address => page.goto(`${origin}/site/${address}`));
        await context.close();
        assert.deepEqual(faults, []);
    });
}

async function search(page, words) {
    await page.click('#mdbook-search-toggle');
    await page.locator('#mdbook-searchbar').pressSequentially(words);
    await page.locator('#mdbook-searchresults-header', { hasText: `'${words}'` }).waitFor();
    return page.locator('#mdbook-searchresults a').first();
}

async function copy(page, what) {
    await page.getByRole('button', { name: `Copy the ${what}` }).click();
    return page.evaluate(() => navigator.clipboard.readText());
}

const shownRows = page => page.locator('main tbody tr:visible');
const names = page => page.locator('main tbody tr:not(.family):visible > th > a').allTextContents();

inBrowser('a reader searches, filters, follows a figure and copies its citation', {}, async (page, open) => {
    await open('index.html');
    await (await search(page, 'tanhf')).click();
    await page.waitForURL(/functions\/tanh\.html/);

    await open('compare/f32.html');
    await page.locator('.filter').first().fill('atanh hyperbolic');
    assert.deepEqual(await names(page), ['atanh', 'catanh']);
    await page.getByRole('link', { name: 'atanh', exact: true }).last().click();
    await page.getByRole('heading', { name: 'Error in f32' }).click();
    const link = page.locator('.side-by-side tr', { hasText: /^fast on .*avx2/ }).locator('a[href]').first();
    const figure = await link.textContent();
    await link.click();

    const row = page.locator('tr:has(:target)');
    await row.waitFor();
    const { y } = await row.boundingBox();
    assert.ok(y > 50 && y < 700, `the figure is out of view, at ${y}`);
    assert.match(await row.textContent(), new RegExp(`${figure}.*ulpgen eval atanh 0x`));

    await row.getByRole('button', { name: 'cite' }).click();
    const target = new URL(page.url()).hash.replace('#f32-fast-', '');
    const cite = ['cite', 'atanh', '--type', 'f32', '--tier', 'fast', '--target', target, '--url', `${origin}/site`];
    const sentence = await copy(page, 'sentence');
    assert.equal(sentence, ulpgen(...cite));
    assert.ok(sentence.includes(`${figure} ULP`) && sentence.endsWith(page.url()));
    assert.equal(await copy(page, 'BibTeX'), ulpgen(...cite, '--format', 'bibtex'));
});

inBrowser("another library's figure leads to its worst input, and is cited alike from both pages", {}, async (page, open) => {
    const cite = ['cite', 'cosh', '--type', 'f32', '--target', 'sleef-u10-3.9.0-avx2', '--url', `${origin}/site`];
    for (const [suffix, range] of [['--contract', []], ['', ['--range', 'all']]]) {
        const anchor = `#f32-platform-sleef-u10-3.9.0-avx2${suffix}`;
        const expected = ulpgen(...cite, ...range);
        await open(`functions/cosh.html${anchor}`);
        for (const folder of ['functions', 'others']) {
            await page.waitForURL(`${origin}/site/${folder}/cosh.html${anchor}`);
            await page.locator(':has(> :target) > .cite').click();
            assert.equal(await copy(page, 'sentence'), expected);
            await page.getByRole('button', { name: 'Close' }).click();
            if (folder === 'functions') await page.locator('td:has(> :target) > a[href]').click();
        }
        assert.match(await page.locator('tr:has(:target)').textContent(), /ulpgen eval cosh 0x.*sleef-u10/);
    }
});

inBrowser('a promise can be cited from a file too', {}, async page => {
    await page.goto(`file://${scratch}/site/functions/exp.html`);
    await page.locator('td:has(#fast-f64-promise) .cite').click();
    const shown = await page.getByRole('textbox', { name: 'sentence' }).inputValue();
    const cited = ulpgen('cite', 'exp', '--type', 'f64', '--tier', 'fast', '--promise', '--url', origin);
    assert.equal(shown, cited.replace(origin, `file://${scratch}/site`));
});

inBrowser('a figure on every kind of page leads to its citation', {}, async (page, open) => {
    const figures = [
        ['index.html', 'from_f64'], ['index.html', 'byte_perm'], ['compare/f64.html', 'cexp'], ['compare/f16.html', 'sin'],
        ['libraries/glibc-2.36.html', 'y1'], ['libraries.html', 'cexp'], ['timings.html', 'pow'],
        ['functions/funnelshift_lc.html', 'funnelshift_lc'],
    ];
    for (const [address, name] of figures) {
        await open(address);
        await page.locator(`main a[href*="functions/${name}.html#"]:visible`).last().click();
        await page.locator(':has(> :target) > .cite').click();
        const [type, tier, ...target] = new URL(page.url()).hash.slice(1).split('--')[0].split('-');
        const range = new URL(page.url()).hash.split('--').slice(1).flatMap(it => ['--range', it.replaceAll('-', ' ')]);
        const cite = ['cite', name, '--type', type, '--tier', tier, '--target', target.join('-').replace('_5f', '_'), ...range, '--url', `${origin}/site`];
        assert.equal(await copy(page, 'BibTeX'), ulpgen(...cite, '--format', 'bibtex'), address);
        await page.getByRole('button', { name: 'Close' }).click();
    }
});

const headings = page => page.locator('main thead th:visible a').allTextContents();
const status = page => page.locator('.picker [role=status]').textContent();
const cellsOf = (page, name) => page.locator(`main tr:has(> th > a:text-is("${name}")) > td:visible`);
const overflow = page => page.locator('.comparison').evaluate(wrapper => wrapper.scrollWidth - wrapper.clientWidth);

for (const [width, options] of [['a desktop', {}], ['a phone', PHONE]]) {
    inBrowser(`on ${width}, the address keeps the choice of type, libraries and family`, options, async (page, open) => {
        await open('index.html');
        const shown = await headings(page);
        assert.ok(shown.includes('SLEEF 3.9 (1 ULP)') && !shown.includes('Rust 1.95 (std)'), `${shown}`);
        await page.getByText('Choose the libraries').click();
        await page.getByRole('group', { name: 'Other languages' }).getByLabel('Rust 1.95 (std)', { exact: true }).check();
        await page.getByLabel('ulpwise fast', { exact: true }).uncheck();
        await page.getByLabel('Family').selectOption('Hyperbolic');
        const chosen = await headings(page);
        assert.deepEqual(chosen.toSorted(), [...shown.filter(name => name !== 'ulpwise fast'), 'Rust 1.95 (std)'].sort());

        await page.reload();
        assert.deepEqual(await headings(page), chosen);
        await page.locator('.picker').getByRole('link', { name: 'f64' }).click();
        await page.waitForURL(/compare\/f64\.html\?libraries=accurate,nearest,glibc.*&family=hyperbolic$/);
        assert.deepEqual(await headings(page), chosen);
        const rows = await page.locator('main tbody th:visible').allTextContents();
        assert.ok(rows[0] === 'Hyperbolic' && rows.includes('tanh') && !rows.includes('exp'), `${rows}`);
        assert.equal(await shownRows(page).last().locator('td:visible').count(), chosen.length);

        await open('compare/f32.html?libraries=gone&family=%3Cb%3E');
        assert.deepEqual(await headings(page), shown);
        assert.equal(await status(page), 'This site has no library called gone.');
    });
}

inBrowser('a library has one column, under any of its names, and none if that would be empty', {}, async (page, open) => {
    await open('compare/f32.html?libraries=torch-2.14.1-avx512-intel-glibc-2.36,torch-2.14.1-avx2-amd-glibc-2.36,jax,hip');
    assert.deepEqual(await headings(page), ['PyTorch 2.14.1 (CPU)', 'JAX 0.10.2 (CPU)']);
    assert.equal(await status(page), 'There are no such figures for HIP.');
    for (const name of ['exp', 'gelu']) assert.equal(await cellsOf(page, name).locator('b').count(), 2);

    await page.getByText('Choose the libraries').click();
    await page.getByRole('button', { name: 'Clear' }).click();
    await page.reload();
    assert.deepEqual(await headings(page), []);
    await page.getByText('Choose the libraries').click();
    await page.getByRole('button', { name: 'The usual ones' }).click();
    assert.ok((await headings(page)).length >= 8 && !page.url().includes('libraries='));

    for (const type of ['f32', 'f64', 'f16', 'bf16']) {
        await open(`compare/${type}.html`);
        const all = await page.locator('[name=libraries]').evaluateAll(boxes => boxes.map(box => box.value));
        await open(`compare/${type}.html?libraries=${all}`);
        const empty = await page.locator('main table').evaluate(table => [...table.rows[0].cells].slice(1)
            .filter(header => !header.hidden && !table.querySelector(`td:nth-child(${header.cellIndex + 1}) b`)).map(header => header.textContent));
        assert.deepEqual(empty, [], type);
    }
});

for (const [place, start] of [['a server', () => origin], ['a file', () => `file://${scratch}`]]) {
    inBrowser(`from ${place}, the address keeps the choice of inputs, measure and names`, {}, async page => {
        const figure = async () => {
            await page.locator('main table:not([aria-busy])').waitFor();
            return Number(await cellsOf(page, 'log').locator('b').textContent());
        };
        await page.goto(`${start()}/site/index.html?libraries=jax`);
        assert.ok(await figure() < 2);
        await page.getByLabel('Inputs', { exact: true }).selectOption('all');
        assert.ok(await figure() > 1e6);
        assert.match(await cellsOf(page, 'log').getAttribute('title'), /flushes subnormals/);
        await page.getByLabel('Inputs', { exact: true }).selectOption('everyday');
        await page.getByLabel('Measure', { exact: true }).selectOption('relative');
        await page.getByLabel('Filter by names').fill('log pow');
        const [relative, shown] = [await figure(), await names(page)];
        assert.ok(relative < 1e-6 && shown.includes('pow') && !shown.includes('exp'));

        await page.locator('.picker').getByRole('link', { name: 'f32' }).click();
        await page.waitForURL(/compare\/f32\.html\?.*inputs=everyday&measure=relative&filter=log\+pow/);
        assert.deepEqual([await figure(), await names(page)], [relative, shown]);
        await cellsOf(page, 'log').locator('a').click();
        await page.waitForURL(/site\/functions\/log\.html#f32-platform-jax.*--everyday/);
    });
}

for (const javaScriptEnabled of [true, false]) {
    inBrowser(`the default table needs no sideways scrolling at 1,280 pixels (scripts: ${javaScriptEnabled})`, { javaScriptEnabled }, async (page, open) => {
        for (const address of ['index.html', 'compare/f64.html', 'compare/f16.html', 'compare/bf16.html', 'types.html']) {
            await open(address);
            assert.ok((await headings(page)).length >= 6);
            assert.equal(await overflow(page), 0, address);
        }
    });
}

inBrowser('with 40 libraries the table still fits, and any of them can be chosen', {}, async page => {
    const data = path.join(scratch, 'many');
    const musl = fs.readFileSync(path.join(REPOSITORY, 'data/results/musl-1.2.3-x86_64/exp.json'), 'utf8');
    const targets = Array.from({ length: 40 }, (_, number) => {
        const name = `lib${number}-1.2.3-x86_64`;
        fs.mkdirSync(path.join(data, 'results', name), { recursive: true });
        const target = { name, description: `Library ${number} (1.2.3, x86_64)`, version: '1.2.3', variant: 'x86_64' };
        const file = { ...JSON.parse(musl), target };
        fs.writeFileSync(path.join(data, 'results', name, 'exp.json'), JSON.stringify(file));
        return `[[target]]\nname = 'lib${number}'\ndescription = 'Library ${number}'\nfeatured = true\nfiles = ['none.so']\nsymbols = { f32 = '{}f' }\n`;
    });
    fs.writeFileSync(path.join(data, 'targets.toml'), targets.join(''));
    ulpgen('site', '--data', data, '--out', path.join(scratch, 'many-site'));

    await page.goto(`${origin}/many-site/index.html`);
    assert.equal(await overflow(page), 0);
    await page.getByText('Choose the libraries').click();
    await page.getByLabel('Library 17 1.2.3', { exact: true }).check();
    assert.ok((await headings(page)).includes('Library 17 1.2.3'));
});

inBrowser('every spelling finds its function first', {}, async (page, open) => {
    await open('index.html');
    await search(page, 'tanhf');
    const functions = JSON.parse(ulpgen('list', '--json'));
    const wrong = await page.evaluate(functions => functions.flatMap(({ name, aliases }) => [name, ...aliases].flatMap(spelling => {
        const box = document.getElementById('mdbook-searchbar');
        box.value = spelling;
        box.dispatchEvent(new KeyboardEvent('keyup'));
        const first = document.querySelector('#mdbook-searchresults a')?.pathname;
        return first?.endsWith(`/functions/${name}.html`) ? [] : [`${spelling} finds ${first}`];
    })), functions);
    assert.deepEqual(wrong, []);
});

inBrowser('a table sorts by its figures', {}, async (page, open) => {
    await open('compare/f32.html');
    const column = async () => (await page.locator('main tbody td:nth-child(4) b:visible').allTextContents()).map(Number);
    const [figures, sort] = [await column(), page.getByRole('button', { name: 'Sort by ulpwise fast' })];
    assert.ok(figures.length > 5 && await page.locator('.family:visible').count() > 5);
    await sort.click();
    assert.deepEqual(await column(), figures.toSorted((a, b) => a - b));
    await sort.click();
    assert.deepEqual(await column(), figures.toSorted((a, b) => b - a));
    assert.equal(await shownRows(page).last().locator('td').nth(2).textContent(), '–');
    assert.equal(await page.locator('.family:visible').count(), 0);
    await sort.click();
    assert.deepEqual(await column(), figures);
});

inBrowser("other libraries' names find a function too", {}, async (page, open) => {
    await open('index.html');
    assert.match(await (await search(page, 'arctan')).getAttribute('href'), /functions\/atan\.html/);
});

/** Whether the middle of an element can be seen, with nothing over it. */
const isInView = locator => locator.evaluate(element => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
});

for (const [width, options] of [['a desktop', {}], ['a phone', PHONE]]) {
    inBrowser(`on ${width}, a cited cell lands with both its headers in view`, options, async (page, open) => {
        await open('functions/sin.html#f64-platform-go-1.26.3-amd64--huge');
        await page.evaluate(() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))));
        const cell = page.locator('td:has(> :target)');
        const column = page.locator('table:has(:target) thead th').nth(await cell.evaluate(it => it.cellIndex));
        for (const part of [cell, column, page.locator('tr:has(:target) > th')]) assert.ok(await isInView(part), `${part}`);
    });

    inBrowser(`on ${width}, no number of a range is broken`, options, async (page, open) => {
        for (const address of ['ranges.html', 'proved.html', 'functions/pow.html', 'functions/atan.html']) {
            await open(address);
            const broken = await page.evaluate(() => {
                const [texts, range, found] = [document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT), new Range(), []];
                for (let text; (text = texts.nextNode());) {
                    for (const { 0: number, index } of text.data.includes('∈') ? text.data.matchAll(/−?\d[\d.e−^]*/g) : []) {
                        range.setStart(text, index);
                        range.setEnd(text, index + number.length);
                        if (new Set([...range.getClientRects()].map(box => box.y)).size > 1) found.push(number);
                    }
                }
                return found;
            });
            assert.deepEqual(broken, [], address);
        }
    });
}

inBrowser('on a phone a proved bound is in view, and is cited where it is explained', PHONE, async (page, open) => {
    await open('proved.html');
    const bound = page.locator('main tr:has(> th > a:text-is("exp")) a[href*="-proof"]');
    await bound.evaluate(link => scrollBy(0, link.getBoundingClientRect().y - 400));
    assert.ok(await isInView(bound));
    await bound.click();
    await page.locator('.ends td:has(> :target) > .cite').click();
    assert.equal(await copy(page, 'sentence'), ulpgen('cite', 'exp', '--type', 'f64', '--url', `${origin}/site`));
});

inBrowser('the cite button opens once, and says if it fails', {}, async (page, open) => {
    await open('functions/exp.html');
    await page.route('**/*.citations.js', route => route.fulfill({ body: '' }), { times: 1 });
    const button = page.locator('td:has(#fast-f64-promise) .cite');
    await button.evaluate(it => [it.click(), it.click()]);
    await page.getByText('The citation could not be loaded').waitFor();
    assert.equal(await page.locator('dialog').count(), 1);
    await page.getByRole('button', { name: 'Close' }).click();
    await button.click();
    assert.match(await copy(page, 'sentence'), /promises that its fast exp/);
});

for (const [width, options] of [['a desktop', {}], ['a phone', PHONE]]) {
    inBrowser(`without scripts, on ${width}, tables fit and keep their headers`, { ...options, javaScriptEnabled: false }, async (page, open) => {
        for (const address of ['index.html', 'compare/f64.html', 'ranges.html', 'types.html']) {
            await open(address);
            const table = page.locator('.filtered table').first();
            await table.locator('tbody tr').last().evaluate(row => row.scrollIntoView({ block: 'end' }));
            const { y } = await table.locator('thead th').first().boundingBox();
            assert.ok(y >= 0 && y < page.viewportSize().height, `${address} has its header at ${y}`);
            const { x, width } = await table.locator('..').boundingBox();
            assert.ok(x + width <= page.viewportSize().width, `${address} is too wide`);
        }
    });
}

inBrowser('every function page loads under 500 kB, with every fold open', {}, async (page, open) => {
    const folder = path.join(scratch, 'site/functions');
    const weights = [];
    for (const name of fs.readdirSync(folder).filter(name => name.endsWith('.html'))) {
        await open(`functions/${name}`);
        const bytes = await page.evaluate(async () => {
            document.querySelectorAll('details').forEach(fold => fold.open = true);
            await Promise.all([...document.images].map(image => (image.loading = 'eager', image.decode())));
            const sizes = new Map(performance.getEntries().map(entry => [entry.name, entry.decodedBodySize ?? 0]));
            return [...sizes.values()].reduce((sum, size) => sum + size);
        });
        assert.ok(bytes > fs.statSync(path.join(folder, name)).size);
        weights.push([bytes, name]);
    }
    const [bytes, name] = weights.sort((a, b) => b[0] - a[0])[0];
    console.log(`The heaviest of ${weights.length} is ${name}, which loads ${bytes} bytes`);
    assert.ok(weights.length > 100 && bytes < 500_000);
});

/** In the browser: each text of a picture that lies on another, on anything drawn but the grid, or over the edge. */
async function clashes(address) {
    document.body.innerHTML = await (await fetch(address)).text();
    const svg = document.querySelector('svg');
    const strokes = [...svg.querySelectorAll('path:not(.g)')].flatMap(path => {
        const style = getComputedStyle(path);
        const half = parseFloat(style.strokeWidth) / 2;
        let [x, y] = [0, 0];
        return [...path.getAttribute('d').matchAll(/([a-z])(-?\d+) ?(-?\d+)?/gi)].flatMap(([, step, first, second]) => {
            const [dx, dy] = { m: [+first, +second], l: [+first, +second], h: [+first, 0], v: [0, +first] }[step];
            [x, y] = [x + dx, y + dy];
            return step === 'm' ? [] : [{ x, y, dx, dy, half, isLevel: step === 'h' && style.strokeLinecap === 'butt' }];
        });
    });
    const touches = (box, { x, y, dx, dy, half, isLevel }) => {
        const [steps, cap] = [Math.max(Math.abs(dx), Math.abs(dy), 1), isLevel ? 0 : half];
        const near = (x, y) => x + cap > box.x && x - cap < box.x + box.width && y + half > box.y && y - half < box.y + box.height;
        for (let step = 0; step <= steps; step++) if (near(x - dx * step / steps, y - dy * step / steps)) return true;
        return false;
    };
    const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    const texts = [...svg.querySelectorAll('text')].map(text => [text.textContent, text.getBBox()]);
    const { width, height } = svg.viewBox.baseVal;
    if (!strokes.length || !texts.length) return [`${address} is empty`];
    return texts.flatMap(([words, box], place) => [
        ...texts.slice(0, place).filter(([, other]) => meet(box, other)).map(([other]) => `lies on "${other}"`),
        ...strokes.some(stroke => touches(box, stroke)) ? ['lies on a line or a dot'] : [],
        ...box.x < 0 || box.y < 0 || box.x + box.width > width || box.y + box.height > height ? ['is cut off'] : [],
    ].map(clash => `${address}: "${words}" ${clash}`));
}

inBrowser('no label of a plot lies on a curve or on another label', {}, async (page, open) => {
    const plots = folder => fs.readdirSync(path.join(scratch, 'site', folder)).filter(name => name.endsWith('.svg')).map(name => `${folder}/${name}`);
    const spread = [...plots('functions'), ...plots('others')].filter((name, place) => place % 7 === 0 || /\/(sin|cexp)-/.test(name));
    const [all, found] = [['speed-and-error.svg', ...plots('timings'), ...spread], []];
    await open('toc.html');
    for (const address of all) found.push(...await page.evaluate(clashes, address));
    assert.ok(all.length > 500);
    assert.deepEqual(found, []);
});

inBrowser('every kind of page runs clean in the dark theme', { colorScheme: 'dark' }, async (page, open) => {
    const top = fs.readdirSync(path.join(scratch, 'site')).filter(name => name.endsWith('.html') && name !== '404.html');
    for (const address of [...top, 'functions/ffs.html', 'others/cexp.html', 'libraries/hip.html', 'compare/bf16.html']) await open(address);
    assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), 'dark');
});

inBrowser("an author's text never runs, even in search results", {}, async page => {
    const [text, folder] = ['<img src=x onerror=alert(1)> <script>alert(2)</script> --> quokka', path.join(scratch, 'project')];
    fs.mkdirSync(folder);
    run('cc', ['-shared', '-fPIC', '-o', 'lib.so', path.join(REPOSITORY, 'generator/example/repaired.c'), '-lm'], folder);
    fs.writeFileSync(path.join(folder, 'ulpgen.toml'), `name = '${text}'\ndescription = '${text}'\nlibrary = 'lib.so'
        [[function]]\nname = 'tanh'\nsymbol = 'example_tanhf'\ntype = 'f32'\nranges = { '${text}' = [0, 1] }`);
    run(process.env.ULPGEN, ['generate'], folder);

    await page.goto(`${origin}/project/site/index.html`);
    assert.equal(await page.textContent('main h1'), `${text} Math API`);
    await search(page, 'quokka');
    assert.ok((await page.textContent('#mdbook-searchresults')).includes('<script>alert(2)</script>'));
    await page.goto(`${origin}/project/site/functions/tanh.html`);
    await page.getByText('Error in f32').last().click();
    await page.locator('tbody tr', { hasText: text }).getByRole('button', { name: 'cite' }).click();
    assert.ok((await copy(page, 'sentence')).includes(text));
});
