import { expect, type Locator, type Page } from '@playwright/test';

export enum Kind {
  Home = 'Home',
  Work = 'Work',
}

abstract class BasePage {
  protected static readonly root = '/app.html';

  constructor(protected readonly page: Page) {}

  async open(query = '') {
    await this.page.goto(`${BasePage.root}${query}`);
    return this;
  }

  get status(): Locator {
    return this.page.getByRole('status');
  }
}

class NoteRow {
  constructor(private readonly root: Locator) {}

  async remove() {
    await this.root.getByRole('button', { name: 'Delete' }).click();
    await expect(this.root).toBeHidden();
  }
}

export default class NotesPage extends BasePage {
  readonly notes = this.page.getByTestId('notes').locator('li span');
  #selectors = { add: 'text="Add"', note: '#note' };

  row = (text: string) => new NoteRow(this.page.locator('li').filter({ hasText: new RegExp(text, 'i') }));

  /** Adds a note, and waits for it. */
  async add({ text, kind = Kind.Home, urgent }: { text: string; kind?: Kind; urgent?: boolean }) {
    await this.page.fill(this.#selectors.note, text);
    await this.page.getByLabel('Kind').selectOption({ label: kind });
    if (urgent) await this.page.getByLabel('Urgent').check();
    await this.page.click(this.#selectors.add);
    await expect(this.notes.last()).toHaveText(text);
  }

  async count(): Promise<number> {
    const text = await this.status.textContent();
    if (text?.startsWith('No')) return 0;
    return parseInt(text ?? '', 10);
  }

  async addAndCount(text: string) {
    await this.add({ text });
    const count = await this.count();
    return count;
  }
}
